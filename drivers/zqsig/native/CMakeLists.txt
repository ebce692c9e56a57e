zqsig_sources(TARGET zqsig_host FILES ip.c list.c local.c primitives.c wires.c)
