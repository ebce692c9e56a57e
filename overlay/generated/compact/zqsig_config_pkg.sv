// Generated from [compact] of overlay/overlays.toml by scripts/regmap. Do not edit.
package zqsig_config_pkg;
  /* verilator lint_off UNUSEDPARAM */
  localparam int LANES = 2;
  localparam int SAMPLERS = 1;
  localparam int BANKS = 4;
  localparam int COPIES = 1;
  localparam int RING512 = 0;
  /* verilator lint_on UNUSEDPARAM */
endpackage
