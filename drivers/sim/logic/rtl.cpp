#include "logic/rtl.hpp"

#include "Vzqsig_overlay.h"
#include "Vzqsig_overlay__Syms.h"

namespace zq {
namespace {

VerilatedContext *randomised(VerilatedContext &context, uint32_t seed) {
  constexpr int kRandomBits = 2;
  context.randReset(kRandomBits);
  context.randSeed(static_cast<int>(seed % INT32_MAX) + 1);  // 0 would ask the system for one
  context.threads(1);
  return &context;
}

void drive(Vzqsig_overlay &top, const RegisterInputs &in) {
  top.s_axi_awaddr = top.s_axi_araddr = in.address & 0xFFFU;
  top.s_axi_awvalid = in.awvalid;
  top.s_axi_wdata = in.wdata;
  top.s_axi_wstrb = 0xF;
  top.s_axi_wvalid = in.wvalid;
  top.s_axi_bready = in.bready;
  top.s_axi_arvalid = in.arvalid;
  top.s_axi_rready = in.rready;
}

void drive(Vzqsig_overlay &top, const MemoryInputs &in) {
  top.m_axi_arready = in.arready;
  top.m_axi_rdata = in.rdata;
  top.m_axi_rresp = in.rresp;
  top.m_axi_rlast = in.rlast;
  top.m_axi_rvalid = in.rvalid;
  top.m_axi_awready = in.awready;
  top.m_axi_wready = in.wready;
  top.m_axi_bresp = in.bresp;
  top.m_axi_bvalid = in.bvalid;
}

RegisterOutputs register_outputs(const Vzqsig_overlay &top) {
  return {.rdata = top.s_axi_rdata,
          .bresp = top.s_axi_bresp,
          .rresp = top.s_axi_rresp,
          .awready = top.s_axi_awready != 0,
          .wready = top.s_axi_wready != 0,
          .bvalid = top.s_axi_bvalid != 0,
          .arready = top.s_axi_arready != 0,
          .rvalid = top.s_axi_rvalid != 0};
}

MemoryOutputs memory_outputs(const Vzqsig_overlay &top) {
  return {.ar = {top.m_axi_arvalid != 0, top.m_axi_araddr, top.m_axi_arlen, top.m_axi_arsize,
                 top.m_axi_arburst, top.m_axi_arcache, top.m_axi_arprot},
          .aw = {top.m_axi_awvalid != 0, top.m_axi_awaddr, top.m_axi_awlen, top.m_axi_awsize,
                 top.m_axi_awburst, top.m_axi_awcache, top.m_axi_awprot},
          .w = {top.m_axi_wvalid != 0, top.m_axi_wdata, top.m_axi_wstrb, top.m_axi_wlast != 0},
          .rready = top.m_axi_rready != 0,
          .bready = top.m_axi_bready != 0};
}

}  // namespace

struct Rtl::Model {
  explicit Model(uint32_t seed) : top(randomised(context, seed)) {}
  VerilatedContext context;
  Vzqsig_overlay top;
};

Rtl::Rtl(uint32_t seed) : model_(std::make_unique<Model>(seed)) {}

Rtl::~Rtl() {
  Verilated::threadContextp(&model_->context);  // Verilator tears down through the current one
}

Outputs Rtl::clock(const Inputs &inputs) {
  Vzqsig_overlay &top = model_->top;
  top.aclk = 0;
  top.aresetn = !inputs.reset;
  drive(top, inputs.registers);
  drive(top, inputs.memory);
  top.eval();
  Outputs outputs{
      register_outputs(top), memory_outputs(top), top.unit_busy, top.unit_stall, {}, {}};
  top.aclk = 1;
  top.eval();
  outputs.interrupt = top.irq != 0;
  outputs.active = top.active != 0;
  return outputs;
}

const uint8_t *Rtl::state(size_t *bytes) const {
  *bytes = sizeof(Vzqsig_overlay__Syms);  // which holds every module instance by value
  return reinterpret_cast<const uint8_t *>(model_->top.rootp->vlSymsp);
}

}  // namespace zq
