#include "accel/feed.h"

#include <string.h>

#include "accel/job.h"
#include "common/try.h"

enum {
  PARTS = 3, /* one is absorbed while the next ones load */
  PART_PAGES = ZQ_FEED_PAGES / PARTS,
  PART_BYTES = PART_PAGES * ZQ_PAGE_WORDS * ZQ_WORD_BYTES,
  NOTICE_OUTPUT = ZQ_OUTPUT + ZQ_OUTPUT_BYTES / ZQ_WORD_BYTES - 1 /* nobody reads it */
};

static void put_chunk(zq_job *job, zq_feed *feed) {
  size_t wanted = feed->left < ZQ_FEED_CHUNK_BYTES ? feed->left : ZQ_FEED_CHUNK_BYTES;
  uint8_t *room = zq_job_reserve(job, wanted, &feed->offset);
  feed->bytes = (unsigned)wanted;
  feed->left -= wanted;
  while (wanted > 0) {
    const size_t there = feed->piece->bytes - feed->copied;
    const size_t now = there < wanted ? there : wanted;
    memcpy(room, feed->piece->data + feed->copied, now);
    room += now;
    wanted -= now;
    feed->copied += now;
    if (now == there) {
      feed->piece++;
      feed->copied = 0;
    }
  }
}

zq_feed zq_feed_begin(zq_job *job, const zq_piece *pieces, size_t bytes) {
  zq_feed feed = {.piece = pieces, .left = bytes};
  put_chunk(job, &feed);
  return feed;
}

/* Two chunks are under way at most: each is copied once the last but one has been absorbed. */
zqsig_status zq_feed_absorb(zq_job *job, zq_feed *feed, unsigned page, bool first) {
  unsigned part = 0;
  for (bool notice_due = false;; notice_due = true) {
    unsigned address = 0;
    for (unsigned done = 0; done < feed->bytes; done += PART_BYTES) {
      const bool ends_chunk = feed->bytes - done <= PART_BYTES;
      const unsigned bytes = ends_chunk ? feed->bytes - done : PART_BYTES;
      address = zq_page(page + part * PART_PAGES);
      part = part + 1 < PARTS ? part + 1 : 0;
      zq_job_add(job, zq_load(address, feed->offset + zq_words(done), zq_words(bytes)));
      zq_job_add(job, zq_shake_in(address, bytes, first, ends_chunk && feed->left == 0));
      first = false;
    }
    if (feed->left == 0) return ZQSIG_OK;
    if (feed->left > ZQ_FEED_CHUNK_BYTES) {
      zq_job_add_notifying(job, zq_store(NOTICE_OUTPUT, address, 1));
    }
    zq_job_submit(job, false);
    if (notice_due) ZQ_TRY(zq_job_take_notice(job));
    zq_job_make_room(job, ZQ_FEED_CHUNK_BYTES + ZQ_LIST_BYTES);
    put_chunk(job, feed);
  }
}
