"""Differences that c10lite is known to have in whole classes of cases.

Each is a pattern for the line that reports one. Every run counts and prints them, and
docs/compatibility.md explains them.
"""

KNOWN_GAPS = {
    "ill-conditioned systems": (
        r"^((linalg\.)?lu_solve \[\w+ in \w+ \d, large|linalg\.pinv\.hermitian \[\w+ in"
        r" float64)"
    ),
    "dtypes that LAPACK lacks": (
        r"^linalg\.(lu_solve .*, 0\].* but is b?float16|solve_triangular .*is uint8.*same"
        r" dtype)"
    ),
    "norm of 0": (
        r"^linalg\.norm\b.*\[gradgrad .*\], (3\.5|0\.5|-[\d.]+), .*: result [12]:"
        r" .*difference: nan"
    ),
    "addbmm_ that resizes": (
        r"^addbmm .* in place .* the written-to tensor of shape \[1?\] cannot take"
    ),
    "many squarings": r"^matrix_exp \[\w+ in float64 1, large",
    "powers that PyTorch overflows": r"^nn.functional.normalize .* 5, argument 1 is (1e-09|100000)",
    "ties in clamp": r"^clamp \[tangent in bfloat16 [34],",
    "ties in fmax": r"^fm(ax|in) \[tangent in bfloat16 [45],",
    "rough judge": r"^(special.(log_)?ndtr|digamma|mvlgamma\S+|\S+hardsigmoid) .\w+ in float64",
    "cancelling terms": r"^(special.(erfcx|i[01]e)|\S+tanhshrink|\S+softmin\S*) .\w+ in float64",
    "poles of trigamma": r"^digamma \[\w+ in \w+ \d, large.* has -?inf",
    "below eps": (
        r"^nn.functional.cosine_similarity \[gradient in \w+ 2, (tiny|argument 3 is 100000)"
    ),
    "errors of the judge": (
        r"^(nn.functional.layer_norm|logsumexp) \[gradient in float64 [26], (as it is|large"
        r"|tiny)"
    ),
    "flat bicubic borders": (
        r"^\S*grid_sample\w* \[gradient in float64 \d+, large.*('bicubic', 'border'|2, 1),"
        r" True\): result 1 has \S+e-1[3-6],"
    ),
    "rounded distances": r"^\S+with_distance_loss \[\w+ in b?float16 .*PairwiseDistance",
    "long walks": r"^nn.functional.ctc_loss \[gradient in float64 \d, large",
    "targets that PyTorch wraps": r"^\S+(margin_ranking|soft_margin)_loss .* [12] is uint8",
    "statistics of uint8": r"^nn.functional.instance_norm .*is uint8.*expected a floating",
    "attention's rounded output": (
        r"^nn.functional.scaled_dot_product_attention \[gradient in (float(32|64) \d, large"
        r"|b?float16 [15], as it is)"
    ),
    "refused operands": (
        r"^(nn.functional.conv\w+ .*is uint8.*expected bias|(full_like|new_full) .*without"
        r" overflow)"
    ),
}
