"""What the Methods paragraph calls each penalty, and whom it credits. Methods bring their own citations."""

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
