"""What the Methods paragraph calls each method and penalty, and whom it credits."""

REFERENCES = {
    "cox": "Cox DR (1972). Regression models and life-tables. J R Stat Soc B 34:187-220.",
    "rma": "Irizarry RA et al. (2003). Exploration, normalization, and summaries of high density "
    "oligonucleotide array probe level data. Biostatistics 4:249-264.",
    "frma": "McCall MN, Bolstad BM, Irizarry RA (2010). Frozen robust multiarray analysis (fRMA). "
    "Biostatistics 11:242-253.",
    "lasso": "Tibshirani R (1996). Regression shrinkage and selection via the lasso. J R Stat Soc B 58:267-288.",
    "ridge": "Hoerl AE, Kennard RW (1970). Ridge regression: biased estimation for nonorthogonal problems. "
    "Technometrics 12:55-67.",
    "enet": "Zou H, Hastie T (2005). Regularization and variable selection via the elastic net. "
    "J R Stat Soc B 67:301-320.",
    "alasso": "Zou H (2006). The adaptive lasso and its oracle properties. J Am Stat Assoc 101:1418-1429.",
    "scad": "Fan J, Li R (2001). Variable selection via nonconcave penalized likelihood and its oracle "
    "properties. J Am Stat Assoc 96:1348-1360.",
    "mcp": "Zhang CH (2010). Nearly unbiased variable selection under minimax concave penalty. "
    "Ann Stat 38:894-942.",
    "cv": "Friedman J, Hastie T, Tibshirani R (2010). Regularization paths for generalized linear models via "
    "coordinate descent. J Stat Softw 33:1-22.",
    "pcvl": "Ternès N, Rotolo F, Michiels S (2016). Empirical extensions of the lasso penalty to reduce the "
    "false discovery rate in high-dimensional Cox regression models. Stat Med 35:2561-2573.",
    "ebic": "Chen J, Chen Z (2008). Extended Bayesian information criteria for model selection with large "
    "model spaces. Biometrika 95:759-771.",
    "stability": "Meinshausen N, Bühlmann P (2010). Stability selection. J R Stat Soc B 72:417-473.",
    "cpss": "Shah RD, Samworth RJ (2013). Variable selection with error control: another look at stability "
    "selection. J R Stat Soc B 75:55-80.",
    "ipss": "Melikechi O, Miller JW (2024). Integrated path stability selection. arXiv:2403.15877.",
    "knockoff": "Candès E, Fan Y, Janson L, Lv J (2018). Panning for gold: model-X knockoffs for high "
    "dimensional controlled variable selection. J R Stat Soc B 80:551-577.",
    "crt": "Liu M, Katsevich E, Janson L, Ramdas A (2022). Fast and powerful conditional randomization testing "
    "via distillation. Biometrika 109:277-293.",
    "pls": "Mehmood T, Liland KH, Snipen L, Sæbø S (2012). A review of variable selection methods in partial "
    "least squares regression. Chemometr Intell Lab Syst 118:62-69.",
    "harrell": "Harrell FE, Califf RM, Pryor DB, Lee KL, Rosati RA (1982). Evaluating the yield of medical "
    "tests. JAMA 247:2543-2546.",
    "uno": "Uno H, Cai T, Pencina MJ, D'Agostino RB, Wei LJ (2011). On the C-statistics for evaluating overall "
    "adequacy of risk prediction procedures with censored survival data. Stat Med 30:1105-1117.",
    "brier": "Graf E, Schmoor C, Sauerbrei W, Schumacher M (1999). Assessment and comparison of prognostic "
    "classification schemes for survival data. Stat Med 18:2529-2545.",
    "sksurv": "Pölsterl S (2020). scikit-survival: a library for time-to-event analysis built on top of "
    "scikit-learn. J Mach Learn Res 21(212):1-6.",
    "snakemake": "Mölder F, Jablonski KP, Letcher B, et al. (2021). Sustainable data analysis with Snakemake. "
    "F1000Research 10:33.",
}

PENALTIES = {
    "lasso": "the lasso",
    "ridge": "the ridge penalty",
    "enet": "the elastic net",
    "alasso": "the adaptive lasso",
    "scad": "the SCAD penalty",
    "mcp": "the minimax concave penalty",
}

# A phrase and its reference, by method. A method that is not here appears under its name, with its settings.
RULES = {
    **dict.fromkeys(["cv", *PENALTIES], ("the cross-validation optimum", "cv")),
    "cv_1se": ("cross-validation with the one-standard-error rule", "cv"),
    "pcvl": ("the penalized cross-validated log-likelihood", "pcvl"),
    "ebic": ("the extended BIC", "ebic"),
    "ebic_g2": ("the extended BIC at gamma = 1 - ln n / (2 ln p), rounded up", "ebic"),
    "ebic_refit": ("the extended BIC of unpenalized refits", "ebic"),
    "stability": ("stability selection", "stability"),
    "cpss": ("complementary pairs stability selection", "cpss"),
    "ipss": ("integrated path stability selection", "ipss"),
    "knockoff": ("model-X knockoffs with an estimated covariance", "knockoff"),
    "crt": ("a distilled conditional randomization test with an estimated feature distribution", "crt"),
    "enet_budget": ("the elastic net at a fixed budget", "enet"),
    "alasso_budget": ("the adaptive lasso at a fixed budget", "alasso"),
    "pls": ("votes on variable importance in partial least squares", "pls"),
}
