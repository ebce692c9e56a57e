"""`zqsig bench`. The method of every figure is in docs/benchmarks.md."""
