@group(0) @binding(2) var host_depth: texture_multisampled_2d<f32>;
