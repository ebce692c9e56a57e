"""Turn Vitis HLS C++ kernels into Verilog through clang and XLS. See docs/hls.md."""
