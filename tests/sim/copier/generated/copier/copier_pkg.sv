// The registers of the copier, a small DMA engine that the simulator's tests use as an overlay.
package copier_pkg;
  typedef enum logic [11:0] {
    SOURCE = 12'h0,
    TARGET = 12'h4,
    START  = 12'h8,  // write: beats - 1 in bits 3:0 and a flaw_t in bits 6:4
    STATUS = 12'hC   // read: {bus error, done}, and lowers the interrupt
  } register_t;

  typedef enum logic [2:0] {
    SOUND,
    NARROW_BEATS,
    FIXED_BURST,
    NO_WLAST,
    RESTLESS_ADDRESS
  } flaw_t;
endpackage
