#include "keccak/sponge.hpp"

#include <algorithm>

#include "common/testbench.hpp"
#include "common/zero.hpp"
#include "keccak/model.hpp"

namespace zq::tb {
namespace {

Port<SpongeCommand> commands("commands");
Port<Bytes> in("in");
Port<BytesBeat> out("out", [](const BytesBeat &beat) { return beat.write ? 0 : Bytes::width; });
Kernel kernel([] { zq_sponge(commands, in, out); });

SpongeCommand command_for(int rate, int words) {
  auto command = zero<SpongeCommand>();
  command.rate = rate;
  command.words = words;
  return command;
}

void absorb(const SpongeCommand &command, const uint64_t *words) {
  commands.put(command);
  for (int i = 0; i < command.words; ++i) in.put(words[i]);
  const BytesBeat beat = kernel.await(out);
  expect(beat.last && !beat.write, "an absorb ends in one empty beat");
}

void expect_squeeze(SpongeCommand command, const uint64_t *expected) {
  command.squeeze = true;
  commands.put(command);
  for (int i = 0; i < command.words; ++i) {
    const BytesBeat beat = kernel.await(out);
    expect(beat.write && beat.bytes.to_uint64() == expected[i], "the output is the model's");
    expect(beat.last == (i + 1 == command.words), "only the last word is marked");
  }
}

// Absorbs a random message in random pieces, and gives the state that should result.
Lanes absorb_message(int length, int rate) {
  std::vector<uint64_t> words((length + 7) / 8);
  std::generate(words.begin(), words.end(), random_word);  // with rubbish after the last byte
  std::vector<uint8_t> message(length);
  for (int i = 0; i < length; ++i) message[i] = words[i / 8] >> (i % 8 * 8);
  const uint8_t suffix = random_bit() ? 0x1F : 0x06;

  const int total = static_cast<int>(words.size());
  for (int done = 0; done < total;) {
    const int piece = random_bit() ? total - done : random_between(1, total - done);
    SpongeCommand command = command_for(rate, piece);
    command.first = done == 0;
    if (done + piece == total) {
      command.suffix = suffix;
      command.tail = length % 8;
    }
    absorb(command, &words[done]);
    done += piece;
  }
  return absorbed(message, suffix, rate);
}

void check_hash(int length, int rate) {
  const int total = random_between(1, 2 * rate + 1);
  const auto expected = squeezed(absorb_message(length, rate), rate, total);
  for (int done = 0; done < total;) {
    const int to_block_end = std::min(rate - done % rate, total - done);
    const int piece = random_bit() ? to_block_end : random_between(1, total - done);
    SpongeCommand command = command_for(rate, piece);
    command.resume = done != 0;
    expect_squeeze(command, &expected[done]);
    done += piece;
  }
}

// A sampler's seed gives no beat, so its squeeze is queued behind it.
void check_seed(int words, bool has_nonce, int rate) {
  SpongeCommand command = command_for(rate, words);
  command.first = command.seed = true;
  command.suffix = 0x1F;
  command.has_nonce = has_nonce;
  command.nonce = random_below(1 << 16);
  commands.put(command);
  std::vector<uint8_t> message;
  for (int i = 0; i < words; ++i) {
    const uint64_t word = random_word();
    in.put(word);
    for (int byte = 0; byte < 8; ++byte) message.push_back(word >> (8 * byte));
  }
  for (int byte = 0; has_nonce && byte < 2; ++byte) {
    message.push_back(command.nonce.to_uint() >> (8 * byte));
  }
  const int total = random_between(1, 3 * rate);
  const auto expected = squeezed(absorbed(message, 0x1F, rate), rate, total);
  expect_squeeze(command_for(rate, total), expected.data());
}

// The state is saved, the sponge is used for something else, and the state is put back.
void check_save_and_restore(int rate) {
  const Lanes state = absorb_message(random_between(1, 300), rate);
  expect_squeeze(command_for(25, 25), state.data());
  check_hash(random_between(1, 300), rate);

  SpongeCommand restore = command_for(25, 25);
  restore.first = restore.raw = true;
  absorb(restore, state.data());
  const auto expected = squeezed(state, rate, 3 * rate);
  expect_squeeze(command_for(rate, random_between(1, rate)), expected.data());
  expect_squeeze(command_for(rate, rate), expected.data());
  SpongeCommand next_blocks = command_for(rate, 2 * rate);
  next_blocks.permute = true;
  expect_squeeze(next_blocks, &expected[rate]);
}

int run() {
  expect(model_gives_known_answers(), "the model is Keccak");
  int cases = 0;
  for (int length = 1; length <= 2 * 136 + 1; ++length, ++cases) check_hash(length, 17);
  for (const int rate : {1, 2, 9, 13, 18, 21, 25}) {
    for (int length = 8 * rate - 7; length <= 8 * rate + 2; ++length, ++cases) {
      check_hash(length, rate);
    }
    check_save_and_restore(rate);
    ++cases;
  }
  // With 16 and 17 words, the nonce is in the last lane of a block and the first of the next.
  for (const int words : {1, 4, 8, 16, 17}) {
    for (int mode = 0; mode < 4; ++mode, ++cases)
      check_seed(words, mode >= 2, mode % 2 == 0 ? 17 : 21);
  }
  check_hash(8 * 4095, 21);
  kernel.tick(100);
  kernel.finish(commands, in, out);
  return passed(cases + 1, 273 + 7 * 11 + 5 * 4 + 1);
}

}  // namespace
}  // namespace zq::tb

int main() {
  return zq::tb::run();
}
