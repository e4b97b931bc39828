// Draws gathered sprites as triangles.

// False for additive sprites, which hide nothing.
override COVERS: bool;

// Above this radius a pixel's stretch of the rim is as good as straight, and the exact area would
// lose its digits to cancellation.
const STRAIGHT_RIM_RADIUS: f32 = 8.0;

@group(0) @binding(0) var<storage> sprites: array<PackedSprite>;

struct Corner {
    @builtin(position) position: vec4f,
    // Pixels from the sprite's centre.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat, either) half_side: vec2f,
    @location(2) @interpolate(flat, either) color: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let frame = current_frame;
    let single = frame.corners == 3;
    let rank = select(index / 6, index / 3, single);
    let corner = index - rank * frame.corners;
    let sprite = unpack_sprite(sprites[frame.first_sprite + rank]);

    // Whole pixels, so that every sample of a touched pixel is shaded, whatever the sample count.
    let side = half_side(sprite);
    let start = clamp(floor(sprite.center - reach_of(side)), vec2f(), frame.size);
    let end = clamp(ceil(sprite.center + reach_of(side)), vec2f(), frame.size);
    // A right triangle covers a box when its legs are twice the box's sides.
    let reach = select(1.0, 2.0, single) * (end - start);
    let pixel = start + select(vec2f(), reach, is_far_corner(corner));

    let position = vec4f(clip_from_pixel(frame, pixel), sprite.depth, 1.0);
    return Corner(
        select(vec4f(0.0, 0.0, 0.0, 1.0), position, sprite.radius > 0.0),
        pixel - sprite.center,
        side,
        vec4f(sprite.color.rgb * sprite.color.a, sprite.color.a),
    );
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    var area: f32;
    if SHAPE == DISC && corner.half_side.x > STRAIGHT_RIM_RADIUS {
        area = saturate(corner.half_side.x + 0.5 - length(corner.offset));
    } else {
        area = covered_area(corner.offset - 0.5, corner.offset + 0.5, corner.half_side);
    }
    return shade(corner.color.rgb * area, select(0.0, corner.color.a * area, COVERS));
}
