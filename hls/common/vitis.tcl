# What the run_vitis.tcl scripts share. NEVER RUN: it is written from AMD's published examples,
# without Vitis HLS at hand. The overlay uses the Verilog of scripts/hlsflow, whose ports differ.

set zq_root [file normalize [file join [file dirname [info script]] .. ..]]

# The compiler flags of the overlay that ZQ_OVERLAY names (default: fast).
proc zq_flags {} {
    global env zq_root
    set overlay [expr {[info exists env(ZQ_OVERLAY)] ? $env(ZQ_OVERLAY) : "fast"}]
    set file [open $zq_root/overlay/overlays.toml]
    set lines [split [read $file] \n]
    close $file
    set section {}
    set defines {}
    foreach line $lines {
        regexp {^\[(\w+)\]} $line -> section
        if {$section eq $overlay && [regexp {^(\w+) *= *(\d+)} $line -> key value]} {
            lappend defines -DZQ_[string toupper $key]=$value
        }
    }
    if {$defines eq {}} {
        error "there is no overlay named $overlay"
    }
    return "-std=c++17 -I$zq_root/hls -I$zq_root/overlay/generated $defines"
}

# Simulates, synthesises and packages each kernel for the PYNQ-Z2 at 100 MHz, in build/vitis.
proc zq_build {folder kernels} {
    global zq_root
    file mkdir $zq_root/build/vitis
    cd $zq_root/build/vitis
    foreach kernel $kernels {
        open_project -reset $kernel
        add_files $zq_root/hls/$folder/$kernel.cpp -cflags [zq_flags]
        add_files -tb $zq_root/hls/$folder/${kernel}_tb.cpp -cflags \
            "[zq_flags] -I$zq_root/ps-firmware/crypto -I$zq_root/ps-firmware/include"
        set_top zq_$kernel
        open_solution -reset -flow_target vivado solution
        set_part xc7z020clg400-1
        create_clock -period 10
        config_rtl -reset all -reset_level high
        set_directive_interface -mode ap_ctrl_none zq_$kernel
        csim_design
        csynth_design
        cosim_design
        export_design -format ip_catalog
        close_project
    }
}
