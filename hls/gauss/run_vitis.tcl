# vitis_hls -f hls/gauss/run_vitis.tcl
# NEVER RUN: see ../common/vitis.tcl.
source [file join [file dirname [info script]] .. common vitis.tcl]
zq_build gauss
exit
