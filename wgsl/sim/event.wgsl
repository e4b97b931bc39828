// What a parent particle tells each of its sub-emitters about a tick.

const ON_BIRTH: u32 = 0;
const ON_DEATH: u32 = 1;
const ON_COLLISION: u32 = 2;
const BY_RATE: u32 = 3;

const TRIGGER_TEXELS: u32 = 2;

struct Trigger {
    kind: u32,
    first_event: u32,
    min_births: u32,
    births_range: u32,
    // Events for each age unit, or for each unit of distance.
    density: f32,
}

// One particle's tick. Pairs are for its start and its end.
struct Trace {
    start: Body,
    journey: Journey,
    born: bool,
    // In age units.
    ages: vec2f,
    before_end: vec2f,
    travelled: vec2f,
}

fn trigger_at(texel: u32) -> Trigger {
    let a = words_at(texel);
    return Trigger(a.x, a.y, a.z, a.w, floats_at(texel + 1).x);
}

// With the number of events in `births`, and the rest still to come.
fn events_of(trigger: Trigger, trace: Trace) -> Event {
    let journey = trace.journey;
    var event: Event;
    event.velocity = journey.body.velocity;
    event.axis = event.velocity;
    if trigger.kind == ON_BIRTH {
        event.births = u32(trace.born);
        event.position = trace.start.position;
        event.age = trace.before_end.x;
        event.velocity = trace.start.velocity;
        event.axis = event.velocity;
    } else if trigger.kind == ON_DEATH {
        event.births = u32(journey.status == ENDED);
        event.position = journey.body.position;
        event.age = trace.before_end.y;
        event.axis = select(event.axis, journey.normal, journey.strikes > 0);
    } else if trigger.kind == ON_COLLISION {
        let gaps = max(float_of(journey.strikes) - 1.0, 1.0);
        event.births = journey.strikes;
        event.position = journey.first.position;
        event.stride = (journey.last.position - journey.first.position) / gaps;
        event.age = journey.first.before_end / UNIT_SECONDS;
        event.spacing = (journey.first.before_end - journey.last.before_end) / UNIT_SECONDS / gaps;
        event.velocity = journey.rebound;
        event.axis = journey.normal;
    } else {
        // An event falls on each whole mark. A tick starts on the mark where the last one ended.
        let marks = select(trace.travelled, trace.ages, trigger.kind == BY_RATE) * trigger.density;
        let each = 1.0 / max(marks.y - marks.x, 1e-6);
        let first = min((floor(marks.x) + 1.0 - marks.x) * each, 1.0);
        let path = journey.body.position - trace.start.position;
        let duration = trace.before_end.x - trace.before_end.y;
        event.births = u32(floor(marks.y) - floor(marks.x));
        event.position = trace.start.position + path * first;
        event.stride = path * each;
        event.age = trace.before_end.x - duration * first;
        event.spacing = duration * each;
    }
    return event;
}

// `happened` is false for a slot that was empty.
fn announce(source: Source, step: Step, index: u32, mote: Mote, traits: Traits, trace: Trace, happened: bool) {
    for (var child = 0u; child < step.triggers.y; child++) {
        let trigger = trigger_at(step.triggers.x + child * TRIGGER_TEXELS);
        var event = events_of(trigger, trace);
        event.each = trigger.min_births + whole_below(trigger.births_range + 1, random(source.stream, mote.id, BROOD + child).x);
        event.births *= select(0u, event.each, happened);
        if event.births > 0 {
            let age = trace.ages.x + trace.before_end.x - event.age;
            event.color = dress(source, mote, traits, stage_of(source, traits, age, event.velocity)).color.rgb;
            events[trigger.first_event + index] = event;
        } else {
            events[trigger.first_event + index].births = 0u;
        }
    }
}
