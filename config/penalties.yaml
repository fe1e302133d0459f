# Seven ways of tuning crossed with four penalties, on the design of Xu et al. (2018).
# Methods that share a fit and a penalty share its cost.
seed: 1
methods:
  - {name: cv-lasso, method: cv, penalty: lasso}
  - {name: cv_1se-lasso, method: cv_1se, penalty: lasso}
  - {name: pcvl-lasso, method: pcvl, penalty: lasso}
  - {name: ebic-lasso, method: ebic, penalty: lasso}
  - {name: ebic_g2-lasso, method: ebic_g2, penalty: lasso}
  - {name: ebic_refit-lasso, method: ebic_refit, penalty: lasso}
  - {name: stability-lasso, method: stability, penalty: lasso}

  - {name: cv-alasso, method: cv, penalty: alasso}
  - {name: cv_1se-alasso, method: cv_1se, penalty: alasso}
  - {name: pcvl-alasso, method: pcvl, penalty: alasso}
  - {name: ebic-alasso, method: ebic, penalty: alasso}
  - {name: ebic_g2-alasso, method: ebic_g2, penalty: alasso}
  - {name: ebic_refit-alasso, method: ebic_refit, penalty: alasso}
  - {name: stability-alasso, method: stability, penalty: alasso}

  - {name: cv-scad, method: cv, penalty: scad}
  - {name: cv_1se-scad, method: cv_1se, penalty: scad}
  - {name: pcvl-scad, method: pcvl, penalty: scad}
  - {name: ebic-scad, method: ebic, penalty: scad}
  - {name: ebic_g2-scad, method: ebic_g2, penalty: scad}
  - {name: ebic_refit-scad, method: ebic_refit, penalty: scad}
  - {name: stability-scad, method: stability, penalty: scad}

  - {name: cv-mcp, method: cv, penalty: mcp}
  - {name: cv_1se-mcp, method: cv_1se, penalty: mcp}
  - {name: pcvl-mcp, method: pcvl, penalty: mcp}
  - {name: ebic-mcp, method: ebic, penalty: mcp}
  - {name: ebic_g2-mcp, method: ebic_g2, penalty: mcp}
  - {name: ebic_refit-mcp, method: ebic_refit, penalty: mcp}
  - {name: stability-mcp, method: stability, penalty: mcp}

simulations:
  - name: penalties
    family: cox
    replicates: 100
    p: 1000
    L: 3
    grid: {n: [100, 140, 200], rho: [0, 0.5]}
