package app.coffer.drive.kernel;

import java.util.Arrays;

/** The requests that get more than "not implemented". */
enum Opcode {
    LOOKUP(1),
    FORGET(2),
    GETATTR(3),
    SETATTR(4),
    READLINK(5),
    SYMLINK(6),
    MKNOD(8),
    MKDIR(9),
    UNLINK(10),
    RMDIR(11),
    RENAME(12),
    LINK(13),
    OPEN(14),
    READ(15),
    WRITE(16),
    STATFS(17),
    RELEASE(18),
    FSYNC(20),
    SETXATTR(21),
    GETXATTR(22),
    LISTXATTR(23),
    REMOVEXATTR(24),
    FLUSH(25),
    INIT(26),
    OPENDIR(27),
    READDIR(28),
    RELEASEDIR(29),
    FSYNCDIR(30),
    ACCESS(34),
    CREATE(35),
    INTERRUPT(36),
    DESTROY(38),
    BATCH_FORGET(42),
    FALLOCATE(43),
    READDIRPLUS(44),
    RENAME2(45),
    UNKNOWN(0);

    private static final Opcode[] BY_NUMBER = new Opcode[64];

    static {
        Arrays.fill(BY_NUMBER, UNKNOWN);
        for (var opcode : values()) {
            BY_NUMBER[opcode.number] = opcode;
        }
    }

    private final int number;

    Opcode(int number) {
        this.number = number;
    }

    static Opcode of(int number) {
        return number >= 0 && number < BY_NUMBER.length ? BY_NUMBER[number] : UNKNOWN;
    }

    int number() {
        return number;
    }

    boolean removes() {
        return this == UNLINK || this == RMDIR;
    }

    /** Whether it may change the tree in another way. So may an {@code OPEN}, by its flags. */
    boolean edits() {
        return switch (this) {
            case SETATTR, SYMLINK, MKNOD, MKDIR, RENAME, RENAME2, LINK, CREATE -> true;
            case WRITE, FALLOCATE, SETXATTR, REMOVEXATTR -> true;
            default -> false;
        };
    }

    /** The kernel waits for no answer to these. */
    boolean isOneWay() {
        return this == FORGET || this == BATCH_FORGET || this == INTERRUPT;
    }
}
