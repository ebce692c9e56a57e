"""`zqsig bench --ablation`: what each accelerator buys. The method is in docs/benchmarks.md."""
