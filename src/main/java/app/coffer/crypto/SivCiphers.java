package app.coffer.crypto;

/** The two ciphers that {@link AesSiv} is made of, each under its key. They serve one thread at a time. */
interface SivCiphers {
    int BLOCK = 16;

    /** AES-CMAC. */
    byte[] mac(byte[] input);

    /** AES-CTR over the input from {@code from} on. */
    byte[] counterMode(byte[] firstCounter, byte[] input, int from);
}
