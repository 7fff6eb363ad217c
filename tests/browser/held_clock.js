// Holds the page's clock still, so that a test decides in which tick each key is pressed.
{
  const TICK = 1000 / 60;
  /** The engine makes up for at most 125 ms at once. */
  const MOST_TICKS_IN_A_STEP = 6;
  let now = 0;
  let ticks = 0;
  performance.now = () => now;

  /** @returns {Promise<number>} */
  const nextFrame = () => new Promise(requestAnimationFrame);

  /**
   * Runs ticks, and stops just before the next, where a frame shows the last tick in full.
   * @param {number} count
   */
  globalThis.runTicks = async (count) => {
    const end = ticks + count;
    while (ticks < end) {
      ticks = Math.min(end, ticks + MOST_TICKS_IN_A_STEP);
      now = (ticks + 0.999) * TICK;
      await nextFrame();
      await nextFrame();
    }
  };
}
