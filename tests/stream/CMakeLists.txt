add_executable(stream_receiver receiver.c)
