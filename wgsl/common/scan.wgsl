// Prefix sums across a workgroup, two at a time.

struct Sums {
    before: vec2u,
    total: vec2u,
}

var<workgroup> lane_values: array<vec2u, MOST_LANES>;

// Lanes from `lanes` on must give zero. Call it once in a kernel.
fn sum_lanes(lane: u32, lanes: u32, value: vec2u) -> Sums {
    lane_values[lane] = value;
    workgroupBarrier();
    var sums: Sums;
    for (var other = 0u; other < lanes; other++) {
        let held = lane_values[other];
        sums.before += select(vec2u(), held, other < lane);
        sums.total += held;
    }
    return sums;
}
