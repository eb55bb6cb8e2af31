package app.coffer.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeapTrimmerTest {
    private static final long MIB = 1 << 20;

    private long live = 10 * MIB;
    private long garbage;
    private int collections;
    private final HeapTrimmer trimmer = new HeapTrimmer(() -> live + garbage, () -> {
        garbage = 0;
        collections++;
    });

    @Test
    void garbageNeverPilesUp() {
        assertStaysSmall();
    }

    private void assertStaysSmall() {
        for (int second = 0; second < 1000; second++) {
            garbage += 2 * MIB;
            trimmer.tick();
            assertThat(live + garbage).isLessThan(100 * MIB);
        }
    }

    @Test
    void aKeyDerivationLeavesNoRoomForGarbageBehind() {
        live += 1000 * MIB;
        trimmer.tick();
        live -= 1000 * MIB;

        assertStaysSmall();
    }

    @Test
    void aHeapThatIsAllInUseIsSeldomCollected() {
        while (live < 1000 * MIB) {
            live += MIB;
            trimmer.tick();
        }
        assertThat(collections).isBetween(1, 4);
    }
}
