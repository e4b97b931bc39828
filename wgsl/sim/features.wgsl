// The parts of an emitter's kernels that an effect pays for.

override FEATURES: u32;

// Stores a colour inherited from its parent.
const TINTED: u32 = 1;
// Stores how far it has turned and travelled.
const METERED: u32 = 2;
// Meets colliders, and stores where the last tick started.
const COLLIDES: u32 = 4;
// Its look follows its speed.
const SPEED_LOOK: u32 = 8;
const TURNS: u32 = 16;
const CHILD: u32 = 32;
const PARENT: u32 = 64;
// More than gravity and steady drag moves it.
const STEERED: u32 = 128;
// Drag, spin or a force follows a track.
const MODULATED: u32 = 256;
// Attractors and vortices.
const PULLED: u32 = 512;
// Turbulence.
const STIRRED: u32 = 1024;
// Kinds of collider beside planes.
const BOXES: u32 = 2048;
const HEIGHTS: u32 = 4096;
const DISTANCES: u32 = 8192;
const DEPTHS: u32 = 16384;

fn has(feature: u32) -> bool {
    return (FEATURES & feature) != 0;
}
