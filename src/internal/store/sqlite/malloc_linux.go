package sqlite

// musl, the C library of the Linux releases, maps and unmaps pages at nearly every statement that SQLite runs.
// So SQLite's small blocks are cut from chunks, and kept by size once they are freed. It holds its own lock around these calls.

/*
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// As in sqlite3.h, which the driver does not export.
enum { CONFIG_MALLOC = 4, CONFIG_GETMALLOC = 5, CONFIG_PAGECACHE = 7, CONFIG_MEMSTATUS = 9 };
int sqlite3_config(int option, ...);
typedef struct {
	void *(*malloc)(int);
	void (*free)(void *);
	void *(*realloc)(void *, int);
	int (*size)(void *);
	void *roundup, *init, *shutdown, *data;
} sqlite3_mem_methods;

enum { STEP = 32, SMALL = 32 << 10, CHUNK = 128 << 10 };
typedef struct block {
	int64_t size;
	struct block *next; // while it is free; the content starts here
} block;
enum { HEADER = sizeof(int64_t) };

static block *freed[SMALL / STEP + 1];
static char *chunk;
static int chunk_left;

static block *block_of(void *content) { return (block *)((char *)content - HEADER); }
static int size_of(void *content) { return block_of(content)->size; }

static block *cut(int bytes) {
	if (chunk_left < bytes) {
		char *fresh = mmap(0, CHUNK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
		if (fresh == MAP_FAILED) {
			return 0;
		}
		chunk = fresh;
		chunk_left = CHUNK;
	}
	chunk_left -= bytes;
	return (block *)(chunk + chunk_left);
}

static void *take(int size) {
	int step = STEP;
	while (step * 8 < size && size <= SMALL) { // few sizes, so that blocks are used again
		step *= 2;
	}
	size = (size + step - 1) / step * step;
	block *b;
	if (size > SMALL) {
		b = malloc(HEADER + size);
	} else if (freed[size / STEP]) {
		b = freed[size / STEP];
		freed[size / STEP] = b->next;
	} else {
		b = cut(HEADER + size);
	}
	if (!b) {
		return 0;
	}
	b->size = size;
	return &b->next;
}

static void give_back(void *content) {
	block *b = block_of(content);
	if (b->size > SMALL) {
		free(b);
		return;
	}
	b->next = freed[b->size / STEP];
	freed[b->size / STEP] = b;
}

static void *resize(void *content, int size) {
	void *moved = take(size);
	if (moved) {
		memcpy(moved, content, size < size_of(content) ? size : size_of(content));
		give_back(content);
	}
	return moved;
}

static void install(void) {
	sqlite3_mem_methods methods;
	sqlite3_config(CONFIG_GETMALLOC, &methods);
	methods.malloc = take;
	methods.free = give_back;
	methods.realloc = resize;
	methods.size = size_of;
	sqlite3_config(CONFIG_MALLOC, &methods);
	sqlite3_config(CONFIG_MEMSTATUS, 1); // the lock
	sqlite3_config(CONFIG_PAGECACHE, (void *)0, 0, 0); // or each temporary table starts with one block of twenty pages
}
*/
import "C"

func init() { C.install() }
