zqsig_sources(TARGET zqsig_board FILES board.c clocks.c flash.c halt.S memory.c random.c
  semihosted_flash.c start.S string.S usart.c)
