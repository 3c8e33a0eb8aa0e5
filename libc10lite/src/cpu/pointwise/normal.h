/* What the float32 and the float64 relatives of the error function share. */
#pragma once

/* erfinv(x) / x as a function of the depth w = -log(1 - x^2), after Giles. Near the middle it is a
 * polynomial in w, and beyond, sqrt(w) times one in 1 / sqrt(w), as far as a double's w goes. Both
 * are minimax fits of the relative error, around the centers below. */
#define C10I_ERFINV_FAR_DEPTH 8.0F
#define C10I_ERFINV_NEAR_CENTER 4.0F
#define C10I_ERFINV_FAR_CENTER 0.1875F

static const float c10i_erfinv_near[] = {
    1.85877907F,      0.228354603F,     -0.00722105056F, -0.000203852731F,
    0.000118872966F,  -1.55679536e-05F, 4.88349542e-07F, 1.87274026e-07F,
    -3.39409958e-08F, 9.2805158e-10F,   3.65355191e-10F, -3.24215238e-11F,
};
static const float c10i_erfinv_far[] = {
    0.972497046F, -0.200797394F, -0.047001373F, 0.823072255F, -1.33295166F, 2.22626019F,
    -9.46608257F, 36.3741531F,   296.815582F,   772.976013F,  -6741.55469F,
};

double c10i_erfcx(double x);
double c10i_erfinv(double x);
double c10i_ndtri(double p);
