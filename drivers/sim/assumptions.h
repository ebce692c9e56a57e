/* The timing that the virtual Zynq assumes. None of it was measured on a board.
 * Reports print each line's value and comment, so keep to this one-line form. */
#ifndef ZQ_ASSUMPTIONS_H
#define ZQ_ASSUMPTIONS_H

enum {
  ZQ_LOGIC_MHZ = 100,          /* MHz logic clock */
  ZQ_CPU_MHZ = 650,            /* MHz CPU clock */
  ZQ_CPU_CYCLES_PER_100 = 150, /* CPU cycles for 100 instructions */
  ZQ_REGISTER_CYCLES = 17,     /* logic cycles a register access */
  ZQ_MEMORY_CYCLES = 35,       /* logic cycles from a memory request to its first 64-bit beat */
  ZQ_OUTSTANDING_READS = 7,    /* read bursts outstanding */
  ZQ_OUTSTANDING_WRITES = 3,   /* write bursts outstanding */
  ZQ_BURST_BEATS = 16,         /* beats a burst at most */
  ZQ_INTERRUPT_CYCLES = 20,    /* logic cycles for an interrupt to reach the CPU */
  ZQ_CONTROLLER_NS = 40,       /* ns an access to the interrupt controller */
  ZQ_CACHE_NS_PER_KB = 2500,   /* ns of cache maintenance per KB */
  ZQ_LINE_MISS_NS = 60,        /* ns for the CPU's first access to a line that the logic wrote */
};

#endif
