"""Where the distributions differ from PyTorch's on purpose, as docs/distributions.md lists.

Each is a pattern for the case and its part, and a condition on the case's arrays. It must
cover some difference. tests/py/distributions holds our values there against the mathematics.
"""

GAPS = {
    # PyTorch approximates.
    r"VonMises.*\.(variance|stddev) value in float64": "b > 1000",
    r"VonMises.*log_prob.* d/db in float64": "b < 3",
    r"ContinuousBernoulli\(probs=a\)\.i?cdf": "abs(a - 0.5) < 0.001",
    r"ContinuousBernoulli\(logits=a\)\.i?cdf": "abs(a) < 0.002",
    r"Gumbel.*icdf": "(x == 0) | (x == 1)",
    r"GeneralizedPareto.*log_prob.* d/dc": "(c == 0) | (c == -1)",
    # It loses digits or overflows.
    r"ContinuousBernoulli\(logits=a\)": "abs(a) > 30",
    r"Geometric\(logits=a\).entropy": "a < -30",
    r"kl_divergence\(Geometric.* d/da in float64": "a < 1e-5",
    r"relaxed_bernoulli.LogitRelaxedBernoulli.*log_prob": "x < -300",
    r"Kumaraswamy.*log_prob.* d/d. in float32": "x > 0.99",
    r"Binomial\(n, probs=a\).log_prob.* value in float32": "(a == 0) | (a == 1)",
    # It is wrong.
    r"Kumaraswamy.*mode": "(a >= 1) & (b >= 1)",
    r"Weibull.*mode": "b < 1",
    r"kl_divergence\(Binomial": "(a % 1 == 0) | (A % 1 == 0)",
    r"kl_divergence\(ContinuousBernoulli\(a\), Uniform": "A == 0",
    r"kl_divergence\(Uniform.*, ContinuousBernoulli": "a == 0",
    r"kl_divergence\(Wishart.* d/d[ab]": "True",
    r"(TransformedDistribution.*event_dim=1.*log_prob|.*jacobian.*event_dim=2)": "True",
    r"constraints.positive_(semi)?definite.check\(n\)": "True",
    r"ContinuousBernoulli\(2.0\)": "True",
    # It raises.
    r".*Geometric.*param_shape": "True",
    r".*Multinomial.*expand.*entropy": "True",
}

# Gradients in float32 that are a small difference of terms near 1e5, where PyTorch's roundings
# happen to cancel. They count as failures, and may pass on another processor.
ROUNDED = {
    r"RelaxedBernoulli\(b, logits=a\).log_prob.* d/dx in float32": "x < 2e-5",
    r"kl_divergence\(ContinuousBernoulli.*, Cont.* d/d. in float32": "(a < 1e-5) & (A < 1e-5)",
}
