"""What the Methods paragraph calls each penalty, and whom it credits. Methods bring their own citations."""

REFERENCES = {
    "cox": "Cox DR (1972). Regression models and life-tables. J R Stat Soc B 34:187-220. "
    "doi:10.1111/j.2517-6161.1972.tb00899.x",
    "rma": "Irizarry RA et al. (2003). Exploration, normalization, and summaries of high density oligonucleotide"
    " array probe level data. Biostatistics 4:249-264. doi:10.1093/biostatistics/4.2.249",
    "frma": "McCall MN, Bolstad BM, Irizarry RA (2010). Frozen robust multiarray analysis (fRMA). Biostatistics "
    "11:242-253. doi:10.1093/biostatistics/kxp059",
    "lasso": "Tibshirani R (1996). Regression shrinkage and selection via the lasso. J R Stat Soc B 58:267-288. "
    "doi:10.1111/j.2517-6161.1996.tb02080.x",
    "ridge": "Hoerl AE, Kennard RW (1970). Ridge regression: biased estimation for nonorthogonal problems. "
    "Technometrics 12:55-67. doi:10.1080/00401706.1970.10488634",
    "enet": "Zou H, Hastie T (2005). Regularization and variable selection via the elastic net. J R Stat Soc B "
    "67:301-320. doi:10.1111/j.1467-9868.2005.00503.x",
    "alasso": "Zou H (2006). The adaptive lasso and its oracle properties. J Am Stat Assoc 101:1418-1429. "
    "doi:10.1198/016214506000000735",
    "scad": "Fan J, Li R (2001). Variable selection via nonconcave penalized likelihood and its oracle "
    "properties. J Am Stat Assoc 96:1348-1360. doi:10.1198/016214501753382273",
    "mcp": "Zhang CH (2010). Nearly unbiased variable selection under minimax concave penalty. Ann Stat "
    "38:894-942. doi:10.1214/09-AOS729",
    "harrell": "Harrell FE, Califf RM, Pryor DB, Lee KL, Rosati RA (1982). Evaluating the yield of medical tests. "
    "JAMA 247:2543-2546. doi:10.1001/jama.1982.03320430047030",
    "uno": "Uno H, Cai T, Pencina MJ, D'Agostino RB, Wei LJ (2011). On the C-statistics for evaluating overall "
    "adequacy of risk prediction procedures with censored survival data. Stat Med 30:1105-1117. "
    "doi:10.1002/sim.4154",
    "brier": "Graf E, Schmoor C, Sauerbrei W, Schumacher M (1999). Assessment and comparison of prognostic "
    "classification schemes for survival data. Stat Med 18:2529-2545. "
    "doi:10.1002/(SICI)1097-0258(19990915/30)18:17/18<2529::AID-SIM274>3.0.CO;2-5",
    "bh": "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and powerful approach "
    "to multiple testing. J R Stat Soc B 57:289-300. doi:10.1111/j.2517-6161.1995.tb02031.x",
    "zph": "Grambsch PM, Therneau TM (1994). Proportional hazards tests and diagnostics based on weighted "
    "residuals. Biometrika 81:515-526. doi:10.1093/biomet/81.3.515",
    "snakemake": "Mölder F, Jablonski KP, Letcher B, et al. (2021). Sustainable data analysis with Snakemake. "
    "F1000Research 10:33. doi:10.12688/f1000research.29032.2",
}

PENALTIES = {
    "lasso": "the lasso",
    "ridge": "the ridge penalty",
    "enet": "the elastic net",
    "alasso": "the adaptive lasso",
    "scad": "the SCAD penalty",
    "mcp": "the minimax concave penalty",
}
