# The logic's clock is a PLL of 1000 MHz, divided: its period is a whole number of nanoseconds.

proc mhz_of {period} {
    return [format %.4g [expr {1000.0 / $period}]]
}

proc period_of {mhz} {
    if {![string is double -strict $mhz] || !($mhz >= 16 && $mhz <= 250)} {
        error "CLOCK_MHZ is $mhz, but must be a number from 16 to 250"
    }
    set period [expr {round(1000.0 / $mhz)}]
    if {abs(1000.0 / $period - $mhz) > 0.1} {
        set shorter [expr {int(1000.0 / $mhz)}]
        error "the Zynq cannot make $mhz MHz: try [mhz_of [expr {$shorter + 1}]] or [mhz_of $shorter]"
    }
    return $period
}

proc slack_of {run kind} {
    set slack [get_property STATS.$kind $run]
    if {![string is double -strict $slack]} {
        error "Vivado reports no $kind, so timing is unchecked"
    }
    return $slack
}

# Vivado writes a bitstream whether or not timing is met.
proc require_timing {run period} {
    set setup [slack_of $run WNS]
    if {$setup < 0} {
        set enough [expr {int(ceil($period - $setup))}]
        error "timing is missed by [format %.3f [expr {-$setup}]] ns at [mhz_of $period] MHz;\
            CLOCK_MHZ=[mhz_of $enough] should pass"
    }
    if {[slack_of $run WHS] < 0 || [slack_of $run TPWS] < 0} {
        error "a hold time or a pulse width is missed: see the timing report"
    }
}
