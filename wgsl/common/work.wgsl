// Maps a workgroup to its particles. One dispatch covers a batch: a list of spans, each a run of
// slots that one instance owns.

// From 8 to `MOST_LANES`.
override LANES: u32;
const MOST_LANES: u32 = 64;
// Several particles a lane, so that an instance's parameters are fetched once for many.
const GROUP_SLOTS: u32 = 1024;
const MASKS_PER_GROUP: u32 = GROUP_SLOTS / 32;
const BATCH_SPANS: u32 = 512;

struct Batch {
    spans: u32,
    groups: u32,
}

struct Span {
    // From the layer's space to the world (inspecting) or to homogeneous pixels (drawing).
    transform: mat4x4f,
    // A particle's width is size * (x / w + y), with w from the transform.
    size_scale: vec2f,
    // Inspecting: the id that comes first in the output. Flying: the slot that comes first in what
    // is read.
    base: u32,
    count: u32,
    first_slot: u32,
    first_id: u32,
    // Both count from the start of the batch.
    first_group: u32,
    first_rank: u32,
    // The instance's factor on colour and alpha.
    tint: vec4f,
    // An emitter's tallies for the span's slots.
    first_tally: u32,
    tallies: u32,
}

// What an emitter keeps for each workgroup's slots, or for each workgroup's events.
struct Tally {
    // Free slots or births: in this workgroup, and in the instance's earlier ones.
    count: u32,
    before: u32,
    // The slots from here on are empty.
    extent: u32,
    free: array<u32, MASKS_PER_GROUP>,
}

// One workgroup's share of a span.
struct Work {
    span: u32,
    count: u32,
    first_slot: u32,
    first_id: u32,
    first_rank: u32,
    tally: u32,
}

@group(1) @binding(0) var<storage> batch: Batch;
@group(1) @binding(1) var<uniform> spans: array<Span, BATCH_SPANS>;
@group(1) @binding(4) var<storage, read_write> tallies: array<Tally>;

fn find_work(group: u32) -> Work {
    var index = 0u;
    var candidates = batch.spans;
    loop {
        let middle = index + (candidates >> 1);
        index = select(index, middle, spans[middle].first_group <= group);
        continuing {
            candidates -= candidates >> 1;
            break if candidates <= 1;
        }
    }
    let span = spans[index];
    let skipped = (group - span.first_group) * GROUP_SLOTS;
    return Work(
        index,
        min(span.count - skipped, GROUP_SLOTS),
        span.first_slot + skipped,
        span.first_id + skipped,
        span.first_rank + skipped,
        span.first_tally + group - span.first_group,
    );
}
