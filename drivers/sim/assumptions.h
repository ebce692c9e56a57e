/* The timing that the virtual Zynq assumes. None of it was measured on a board.
 * Reports print each line's value and comment, so keep to this one-line form. */
#ifndef ZQ_ASSUMPTIONS_H
#define ZQ_ASSUMPTIONS_H

enum {
  ZQ_LOGIC_MHZ = 100,        /* MHz logic clock */
  ZQ_CPU_MHZ = 650,          /* MHz CPU clock, at one instruction a cycle */
  ZQ_REGISTER_CYCLES = 17,   /* logic cycles a register access */
  ZQ_MEMORY_CYCLES = 30,     /* logic cycles from a memory request to its first 64-bit beat */
  ZQ_OUTSTANDING_BURSTS = 8, /* bursts outstanding each way */
  ZQ_BURST_BEATS = 16,       /* beats a burst at most */
  ZQ_INTERRUPT_CYCLES = 20,  /* logic cycles for an interrupt to reach the CPU */
  ZQ_CACHE_NS_PER_KB = 1500, /* ns of cache maintenance per KB */
};

#endif
