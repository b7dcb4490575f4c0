/* An ARRAY() as a binary heap, least item first. @precedes takes two pointers to items. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include "base/array.h"

/* Moves the last item, which has just been pushed, to its place. */
#define HEAP_SETTLE_LAST(heap, precedes)                                                           \
	do {                                                                                       \
		__auto_type items_ = (heap).items;                                                 \
		size_t at_ = (heap).count - 1;                                                     \
		__auto_type moved_ = items_[at_];                                                  \
		for (; at_ && precedes(&moved_, &items_[(at_ - 1) / 2]); at_ = (at_ - 1) / 2)      \
			items_[at_] = items_[(at_ - 1) / 2];                                       \
		items_[at_] = moved_;                                                              \
	} while (0)

/* Moves the first item, which has just been changed, to its place. */
#define HEAP_SETTLE_FIRST(heap, precedes)                                                          \
	do {                                                                                       \
		__auto_type items_ = (heap).items;                                                 \
		__auto_type moved_ = items_[0];                                                    \
		size_t at_ = 0;                                                                    \
		for (size_t child_; (child_ = 2 * at_ + 1) < (heap).count; at_ = child_) {         \
			child_ += child_ + 1 < (heap).count &&                                     \
				  precedes(&items_[child_ + 1], &items_[child_]);                  \
			if (!precedes(&items_[child_], &moved_))                                   \
				break;                                                             \
			items_[at_] = items_[child_];                                              \
		}                                                                                  \
		items_[at_] = moved_;                                                              \
	} while (0)

#endif
