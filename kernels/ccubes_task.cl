/* One level of the prime search, in OpenCL C 1.2.
 *
 * A work-item takes one task: a set of chosen literals and a set of candidates. It takes the four steps that
 * ccubes-core/src/search/cpu/walk.rs describes, appends the primes that the node completes to the output buffers, and
 * appends the node's branches as tasks for a later launch. Neighbouring work-items are siblings at one depth, so they do
 * nearly the same work, and no launch outlasts one node for each work-item. Nothing is shared but the atomic counters.
 *
 * Both appends count past their buffer's end without writing. The host then discards the launch and splits the batch.
 *
 * The host defines capacities, and passes the exact counts as arguments:
 *   NINPUTS           slots in a cube: one for each input, or for each literal where literals say "not"
 *   POSROWS, NEGROWS  ON and OFF rows
 *   IMPLICANT_WORDS   words of fixed_bits, and of value_bits, for one prime
 *   VALUE_BIT_WIDTH   bits in a slot; VALUE_BIT_MASK has that many ones
 *   PICHART_WORDS     words of pichart for one prime
 *   LITERAL_WORDS     words in a set of literals
 */

#define POS_WORDS (POSROWS / 32)
#define NEG_WORDS (NEGROWS / 32)
#define MAX_DEPTH (NINPUTS < NEGROWS ? NINPUTS : NEGROWS)
#define SORTED_BRANCHES 128
#define SIGNATURE_ROWS 32

/* Bits of `mode`. */
#define WEIGHTED 1u
#define KEEP_PRIMES 2u
#define KEEP_ROWS 4u
#define FLAG_REDUNDANT 8u
#define HAS_FREE 16u
#define HAS_CUBES 32u

/* Places in `counters`. The primes of length k are counted at BY_LENGTH + k. */
#define CHILDREN 0
#define PRIMES 1
#define BY_LENGTH 2

#define EACH_WORD(w) for (uint w = 0; w < LITERAL_WORDS; w++)
#define EACH_BIT(rest, word) for (uint rest = (word); rest != 0; rest &= rest - 1)
#define HAS(set, bit) (((set)[(bit) / 32] >> (bit) % 32 & 1) != 0)
#define LOWEST(word) (31u - clz((word) & (0u - (word))))

typedef __global const uint *restrict Words;

typedef struct {
    Words keeps, excludes, kept, excluded, live, weights;
    uint pos_words, negrows, depth;
} Node;

/* Word `w` of the ON rows that the chosen literals keep. */
static inline uint kept_word(const Node *node, const ushort *chosen, uint w) {
    uint rows = ~0u;
    for (uint i = 0; i < node->depth; i++) rows &= node->kept[chosen[i] * (size_t)POS_WORDS + w];
    return rows;
}

/* Word `w` of the OFF rows that they admit. */
static inline uint admitted_word(const Node *node, const ushort *chosen, uint w) {
    uint rows = node->negrows - w * 32 >= 32 ? ~0u : (1u << (node->negrows % 32)) - 1;
    for (uint i = 0; i < node->depth; i++) rows &= ~node->excluded[chosen[i] * (size_t)NEG_WORDS + w];
    return rows;
}

static inline uint weight_with(const Node *node, const ushort *chosen, uint literal) {
    uint weight = 0;
    for (uint w = 0; w < node->pos_words; w++) {
        uint rows = kept_word(node, chosen, w) & node->kept[literal * (size_t)POS_WORDS + w] & node->live[w];
        EACH_BIT(rest, rows) weight += node->weights[w * 32 + LOWEST(rest)];
    }
    return weight;
}

/* Keeps the literals of `set` that exclude an OFF row. Returns whether any is left. */
static inline bool keep_excluding(const Node *node, uint *set, uint row) {
    uint any = 0;
    EACH_WORD(w) any |= set[w] &= node->excludes[row * (size_t)LITERAL_WORDS + w];
    return any != 0;
}

static inline bool is_empty(const uint *set) {
    uint any = 0;
    EACH_WORD(w) any |= set[w];
    return any == 0;
}

/* How many chosen literals lie in `field`, which has its first literal above 16 bits of their number. */
static inline uint chosen_in(const Node *node, const ushort *chosen, uint field) {
    uint count = 0;
    for (uint i = 0; i < node->depth; i++) count += chosen[i] - (field >> 16) < (field & 0xffff);
    return count;
}

/* Whether a literal can join the chosen ones without making the term longer. */
static inline bool is_free(const Node *node, const ushort *chosen, uint literal, Words kinds, Words fields) {
    return HAS(kinds, literal) && (HAS(kinds + LITERAL_WORDS, literal) || chosen_in(node, chosen, fields[literal]) > 0);
}

/* Step 1 with weights. */
static inline void drop_light(const Node *node, const ushort *chosen, uint *candidates, uint least) {
    EACH_WORD(word) {
        if (candidates[word] == 0) continue;
        uint sums[32];
#pragma unroll
        for (uint bit = 0; bit < 32; bit++) sums[bit] = 0;
        for (uint w = 0; w < node->pos_words; w++) {
            EACH_BIT(rest, kept_word(node, chosen, w) & node->live[w]) {
                uint row = w * 32 + LOWEST(rest);
                uint keeping = node->keeps[row * (size_t)LITERAL_WORDS + word], weight = node->weights[row];
#pragma unroll
                for (uint bit = 0; bit < 32; bit++)
                    if (keeping & 1u << bit) sums[bit] += weight;
            }
        }
        uint heavy = 0;
#pragma unroll
        for (uint bit = 0; bit < 32; bit++) heavy |= (uint)(sums[bit] >= least) << bit;
        candidates[word] &= heavy;
    }
}

/* Step 1 without weights. */
static inline void drop_empty(const Node *node, const ushort *chosen, uint *candidates) {
    uint empty[LITERAL_WORDS];
    EACH_WORD(w) empty[w] = candidates[w];
    for (uint word = 0; word < node->pos_words && !is_empty(empty); word++) {
        EACH_BIT(rest, kept_word(node, chosen, word) & node->live[word]) {
            EACH_WORD(w) empty[w] &= ~node->keeps[(word * 32 + LOWEST(rest)) * (size_t)LITERAL_WORDS + w];
        }
    }
    EACH_WORD(w) candidates[w] &= ~empty[w];
}

/* Step 2. */
static inline void drop_needless(const Node *node, const ushort *chosen, uint *candidates) {
    for (uint i = 0; i < node->depth; i++) {
        uint rivals[LITERAL_WORDS];
        EACH_WORD(w) rivals[w] = candidates[w];
        bool any = true;
        for (uint word = 0; any && word * 32 < node->negrows; word++) {
            uint own = ~0u;
            for (uint j = 0; j < node->depth; j++) {
                own &= node->excluded[chosen[j] * (size_t)NEG_WORDS + word] ^ (j == i ? 0u : ~0u);
            }
            for (; any && own != 0; own &= own - 1) any = keep_excluding(node, rivals, word * 32 + LOWEST(own));
        }
        EACH_WORD(w) candidates[w] &= ~rivals[w];
    }
}

/* Whether a column of the chart covers all of `rows` with no more literals. Only the columns of the rarest row are tried. */
static inline bool is_dominated(__global const uint *rows, uint words, uint length, Words starts, Words columns,
                                Words known_rows, Words lengths) {
    uint first = 0, count = ~0u;
    for (uint w = 0; w < words; w++) {
        EACH_BIT(rest, rows[w]) {
            uint row = w * 32 + LOWEST(rest);
            if (starts[row + 1] - starts[row] < count) {
                first = starts[row];
                count = starts[row + 1] - first;
            }
        }
    }
    for (uint i = 0; i < count; i++) {
        uint column = columns[first + i];
        bool covers = lengths[column] <= length;
        for (uint w = 0; covers && w < words; w++) covers = (rows[w] & ~known_rows[column * (size_t)PICHART_WORDS + w]) == 0;
        if (covers) return true;
    }
    return false;
}

/* `kinds` is two sets: the literals that say "not", and those at outputs. `slots` has, for each literal, its slot above 16
 * bits of its level, and `fields` the literals of its input. */
__kernel void ccubes_task(Words tasks, uint end, __global uint *restrict children, uint child_capacity, long floor_gain,
                          volatile __global uint *restrict counters, Words keeps, Words excludes, Words kept,
                          Words excluded, Words live, Words weights, Words kinds, Words slots, Words fields,
                          Words known_starts, Words known_columns, Words known_rows, Words known_lengths,
                          __global uint *restrict fixed_bits, __global uint *restrict value_bits,
                          __global uint *restrict pichart, __global uint *restrict coverage,
                          __global uint *restrict redundant, uint prime_capacity, uint posrows, uint negrows,
                          uint min_literals, uint max_literals, uint mode, long per_literal) {
    if (get_global_id(0) >= end) return;
    Words task = tasks + get_global_id(0) * 2 * LITERAL_WORDS;
    Node node = {keeps, excludes, kept, excluded, live, weights, (posrows + 31) / 32, negrows, 0};
    ushort chosen[MAX_DEPTH + 1];
    uint candidates[LITERAL_WORDS], length = 0;
    EACH_WORD(w) {
        candidates[w] = task[LITERAL_WORDS + w];
        EACH_BIT(rest, task[w]) {
            if (node.depth == MAX_DEPTH) return;
            uint literal = w * 32 + LOWEST(rest);
            length += !((mode & HAS_FREE) && is_free(&node, chosen, literal, kinds, fields));
            chosen[node.depth++] = literal;
        }
    }
    if (length > max_literals) return;
    if (length == max_literals) {
        EACH_WORD(w) EACH_BIT(rest, candidates[w]) {
            if (!is_free(&node, chosen, w * 32 + LOWEST(rest), kinds, fields)) candidates[w] &= ~(1u << LOWEST(rest));
        }
    }

    long least = floor_gain + per_literal * (length + (mode & HAS_FREE ? 0 : 1));
    if (least > (long)UINT_MAX) return;
    if ((mode & WEIGHTED) && least > 0) drop_light(&node, chosen, candidates, (uint)least);
    else drop_empty(&node, chosen, candidates);
    if (is_empty(candidates)) return;
    drop_needless(&node, chosen, candidates);

    /* One pass over the admitted rows serves steps 3 and 4. */
    uint completing[LITERAL_WORDS], sample[SIGNATURE_ROWS], sampled = 0, fewest = ~0u, branch_row = 0;
    EACH_WORD(w) completing[w] = candidates[w];
    for (uint word = 0; word * 32 < negrows; word++) {
        EACH_BIT(rest, admitted_word(&node, chosen, word)) {
            uint row = word * 32 + LOWEST(rest), count = 0;
            EACH_WORD(w) {
                uint excluding = excludes[row * (size_t)LITERAL_WORDS + w];
                completing[w] &= excluding;
                count += popcount(excluding & candidates[w]);
            }
            if (count < fewest) {
                fewest = count;
                branch_row = row;
            }
            if (sampled < SIGNATURE_ROWS) sample[sampled++] = row;
        }
    }
    if (sampled == 0 || fewest == 0) return;
    EACH_WORD(w) candidates[w] &= ~completing[w];

    if (!(mode & (WEIGHTED | KEEP_PRIMES | HAS_FREE))) {
        uint count = 0;
        EACH_WORD(w) count += popcount(completing[w]);
        if (count > 0 && length + 1 >= min_literals) atomic_add(&counters[BY_LENGTH + length + 1], count);
    } else {
        EACH_WORD(word) EACH_BIT(rest, completing[word]) {
            uint literal = word * 32 + LOWEST(rest), total = length + !is_free(&node, chosen, literal, kinds, fields);
            uint weight = mode & WEIGHTED ? weight_with(&node, chosen, literal) : 0;
            if (total < min_literals || ((mode & WEIGHTED) && weight - per_literal * total < floor_gain)) continue;
            if (!(mode & KEEP_PRIMES)) {
                atomic_inc(&counters[BY_LENGTH + total]);
                continue;
            }
            size_t prime = atomic_inc(&counters[PRIMES]);
            if (prime >= prime_capacity) continue;
            __global uint *fixed = fixed_bits + prime * IMPLICANT_WORDS, *value = value_bits + prime * IMPLICANT_WORDS;
            for (uint w = 0; w < IMPLICANT_WORDS; w++) fixed[w] = value[w] = 0;
            chosen[node.depth] = literal;
            for (uint i = 0; i <= node.depth; i++) {
                uint slot = slots[chosen[i]], bit = (slot >> 16) * VALUE_BIT_WIDTH;
                fixed[bit / 32] |= (uint)VALUE_BIT_MASK << bit % 32;
                value[bit / 32] |= (slot & 0xffff) << bit % 32;
            }
            bool dominated = false;
            if (mode & KEEP_ROWS) {
                __global uint *rows = pichart + prime * PICHART_WORDS;
                for (uint w = 0; w < PICHART_WORDS; w++) {
                    rows[w] = kept_word(&node, chosen, w) & kept[literal * (size_t)POS_WORDS + w];
                    if (!(mode & WEIGHTED)) weight += popcount(rows[w]);
                }
                dominated = (mode & FLAG_REDUNDANT) && is_dominated(rows, node.pos_words, total, known_starts,
                                                                    known_columns, known_rows, known_lengths);
            }
            coverage[prime] = weight;
            redundant[prime] = dominated;
        }
    }
    if (!(mode & HAS_FREE) && length + 1 >= max_literals) return;

    /* Step 4, lightest branch first. A branch one short of the limit is kept only if some literal might complete it. */
    bool last_but_one = !(mode & HAS_FREE) && length + 2 == max_literals;
    for (;;) {
        uint order[SORTED_BRANCHES], branches = 0;
        EACH_WORD(w) EACH_BIT(rest, candidates[w] & excludes[branch_row * (size_t)LITERAL_WORDS + w]) {
            if (branches < SORTED_BRANCHES) order[branches++] = w * 32 + LOWEST(rest);
        }
        if (branches == 0) return;
        if (mode & WEIGHTED) {
            for (uint i = 0; i < branches; i++) {
                /* The top half of a float orders weights of any size well enough. */
                uint key = (as_uint((float)weight_with(&node, chosen, order[i])) << 1 & 0xffff0000u) | order[i], j = i;
                for (; j > 0 && order[j - 1] > key; j--) order[j] = order[j - 1];
                order[j] = key;
            }
        }
        for (uint i = 0; i < branches; i++) {
            uint literal = order[i] & 0xffff, remaining[LITERAL_WORDS];
            EACH_WORD(w) remaining[w] = candidates[w] &= ~((uint)(w == literal / 32) << literal % 32);
            uint field = mode & HAS_CUBES ? fields[literal] : 0;
            if (field != 0 && (!HAS(kinds, literal) || chosen_in(&node, chosen, field) + 2 >= (field & 0xffff))) {
                for (uint k = 0; k < (field & 0xffff); k++) {
                    uint rival = (field >> 16) + k;
                    EACH_WORD(w) remaining[w] &= ~((uint)(w == rival / 32) << rival % 32);
                }
            }
            bool any = !is_empty(remaining);
            if (last_but_one) {
                uint admitted = 0;
                for (uint k = 0; k < sampled; k++) {
                    admitted |= (~excludes[sample[k] * (size_t)LITERAL_WORDS + literal / 32] >> literal % 32 & 1) << k;
                }
                for (; any && admitted != 0; admitted &= admitted - 1) any = keep_excluding(&node, remaining, sample[LOWEST(admitted)]);
            }
            if (!any) continue;
            size_t child = atomic_inc(&counters[CHILDREN]);
            if (child >= child_capacity) continue;
            EACH_WORD(w) {
                children[child * 2 * LITERAL_WORDS + w] = task[w] | (uint)(w == literal / 32) << literal % 32;
                children[(child * 2 + 1) * LITERAL_WORDS + w] = remaining[w];
            }
        }
    }
}
