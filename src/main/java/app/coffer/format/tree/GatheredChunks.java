package app.coffer.format.tree;

import java.util.ArrayDeque;

/**
 * The memory in which all files' {@link WaitingChunks} lie. It is bounded, and used again: chunks that were
 * left to the garbage collector would take it a tenth of a random writer's time.
 */
final class GatheredChunks {
    static final int MOST = 256;

    private final ArrayDeque<byte[]> spare = new ArrayDeque<>(0);
    private int count;

    synchronized boolean isFull() {
        return count >= MOST;
    }

    byte[] copyOf(byte[] sealed, int from, int length) {
        var chunk = take(length);
        System.arraycopy(sealed, from, chunk, 0, length);
        return chunk;
    }

    private synchronized byte[] take(int length) {
        count++;
        var chunk = spare.pollLast();
        return chunk != null && chunk.length == length ? chunk : new byte[length];
    }

    synchronized void giveBack(byte[] chunk) {
        count--;
        if (count + spare.size() < MOST) {
            spare.addLast(chunk);
        }
    }
}
