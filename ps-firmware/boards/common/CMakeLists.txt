zqsig_sources(TARGET zqsig_board FILES checked_flash.c)
