package app.coffer.os;

import org.jspecify.annotations.Nullable;

/** Tells files on a disk apart. The birth time is part of it because disks reuse an inode number at once. */
public record Identity(long device, long inode, long birth) {
    /** False on a disk without inode numbers, such as FAT under Windows, where two files can share a birth time. */
    public boolean isUnique() {
        return inode != 0;
    }

    /** Every lookup calls it, and a record's own is slow until it has been optimised. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Identity that && inode == that.inode && birth == that.birth && device == that.device;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(inode ^ birth);
    }
}
