// Writes a batch's sprites in the order of their slots, and the indirect draw that shows them.

struct DrawArguments {
    vertices: u32,
    instances: u32,
    first_vertex: u32,
    first_instance: u32,
}

@group(3) @binding(0) var<storage, read_write> sprites: array<PackedSprite>;
@group(3) @binding(1) var<storage, read_write> draws: array<DrawArguments>;

var<workgroup> marked_before: atomic<u32>;
var<workgroup> marked: array<u32, GROUP_SLOTS>;

// Lists this workgroup's marked particles, and returns how many earlier workgroups have. A batch
// has few enough workgroups that summing them here is cheaper than a scan of its own.
fn list_marked(group: u32, lane: u32) -> u32 {
    if lane == 0 {
        atomicStore(&marked_before, 0u);
    }
    workgroupBarrier();
    // Only the last workgroup needs the sum if it has no sprites of its own.
    let idle = (marks[group].count == 0) & (group < batch.groups - 1);
    var before = 0u;
    for (var earlier = lane; earlier < select(group, 0u, idle); earlier += LANES) {
        before += marks[earlier].count;
    }
    atomicAdd(&marked_before, before);
    let masks = select(0u, MASKS_PER_GROUP, marks[group].count > 0);
    for (var own = lane; own < masks; own += LANES) {
        var rank = 0u;
        for (var earlier = 0u; earlier < own; earlier++) {
            rank += countOneBits(marks[group].masks[earlier]);
        }
        for (var mask = marks[group].masks[own]; mask != 0; mask &= mask - 1) {
            marked[rank] = own * 32 + firstTrailingBit(mask);
            rank++;
        }
    }
    workgroupBarrier();
    return atomicLoad(&marked_before);
}

@compute @workgroup_size(LANES)
fn gather(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let frame = current_frame;
    let work = find_work(group.x);
    var first = work.first_rank;
    var count = work.count;
    if frame.sifted != 0 {
        first = list_marked(group.x, lane);
        count = marks[group.x].count;
    }

    let source = sources[work.span];
    let span = spans[work.span];
    for (var rank = lane; rank < count; rank += LANES) {
        var i = rank;
        if frame.sifted != 0 {
            i = marked[rank];
        }
        let sprite = project(frame, span, particle(source, work.first_slot + i, work.first_id + i));
        sprites[frame.first_sprite + first + rank] = pack_sprite(sprite);
    }
    if group.x == batch.groups - 1 && lane == 0 {
        draws[frame.draw_index] = DrawArguments((first + count) * frame.corners, 1, 0, 0);
    }
}
