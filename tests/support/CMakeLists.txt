add_library(harness OBJECT harness.c host_main.c)

add_library(nor_flash STATIC nor_flash.c)
