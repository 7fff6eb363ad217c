// The parts of the Gamepad API that differ between browsers.

/** A motor needs about this long to be felt. */
const SHORTEST_MILLISECONDS = 50;
/** A browser refuses a longer effect, so a long rumble is played in parts. */
const LONGEST_MILLISECONDS = 5000;

/** @type {Map<number, {rumbles: {strength: number, end: number}[], timer: number}>} The motors, by the pad's index. */
const motors = new Map();

/** @returns {Gamepad[]} */
export function connectedPads() {
  try {
    return [...navigator.getGamepads()].filter((pad) => pad?.connected);
  } catch {
    // The site that embeds the game has not allowed gamepads, or the page is not secure.
    return [];
  }
}

/**
 * @param {Gamepad} pad
 * @returns {number | undefined} The USB vendor number, from the pad's name as Chromium or Firefox writes it.
 */
export function vendorOf(pad) {
  const digits = pad.id.match(/Vendor: (\w{4})|^(\w{1,4})-\w{1,4}-/);
  return digits ? parseInt(digits[1] ?? digits[2], 16) : undefined;
}

/**
 * Adds a rumble. The strengths of overlapping rumbles add up.
 * @param {number} index
 * @param {number} strength
 * @param {number} seconds
 */
export function rumble(index, strength, seconds) {
  const motor = motors.get(index) ?? { rumbles: [], timer: 0 };
  motors.set(index, motor);
  motor.rumbles.push({ strength, end: performance.now() + Math.max(seconds * 1000, SHORTEST_MILLISECONDS) });
  updateMotor(index);
}

/**
 * Plays the sum of a pad's rumbles until the first of them ends.
 * @param {number} index
 */
function updateMotor(index) {
  const motor = motors.get(index);
  const now = performance.now();
  clearTimeout(motor.timer);
  motor.rumbles = motor.rumbles.filter(({ end }) => end > now);
  if (motor.rumbles.length === 0) {
    return;
  }

  const magnitude = Math.min(1, motor.rumbles.reduce((sum, { strength }) => sum + strength, 0));
  const duration = Math.min(LONGEST_MILLISECONDS, ...motor.rumbles.map(({ end }) => end - now));
  const actuator = connectedPads().find((pad) => pad.index === index)?.vibrationActuator;
  actuator?.playEffect("dual-rumble", { duration, strongMagnitude: magnitude, weakMagnitude: magnitude }).catch(() => {});
  motor.timer = setTimeout(() => updateMotor(index), duration);
}
