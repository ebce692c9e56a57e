add_library(harness OBJECT harness.c host_main.c)
