package app.coffer.tasks;

import app.coffer.failure.CofferException;
import app.coffer.failure.Errno;
import app.coffer.failure.FsException;
import app.coffer.failure.Reason;
import app.coffer.fs.Attributes;
import app.coffer.platform.Posix;
import app.coffer.storage.Change;
import app.coffer.storage.Kind;
import app.coffer.storage.Stat;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Copies trees with their modes, times, links and extended attributes. It goes on past what it cannot copy. */
final class Copier {
    static final int BLOCK = 256 * 1024;
    private static final int OWNER_ALL = 0700;
    private static final int SET_ID_BITS = Stat.SET_USER | Stat.SET_GROUP;

    private final Job.CopyOptions options;
    private final JobEvent.Listener listener;
    private final Problems problems;
    private final Tally tally;
    private final byte[] block = new byte[BLOCK];
    private final Comparison comparison;
    private final HardLinks hardLinks = new HardLinks();
    private final Losses lostXattrs = new Losses("Extended attributes that were left out");
    private final boolean replacesOriginal;
    private String resumeAdvice = "run the same command with --update to go on";
    private final int user = Posix.userId();
    private final int group = Posix.groupId();

    private interface Changeable {
        void change(Change change) throws FsException;
    }

    private interface XattrTaker {
        void set(String name, byte[] value) throws FsException;
    }

    /** For an import or an export. */
    Copier(Job.CopyOptions options, JobEvent.Listener listener) {
        this(options, listener, false);
    }

    private Copier(Job.CopyOptions options, JobEvent.Listener listener, boolean replacesOriginal) {
        this.options = options;
        this.listener = listener;
        this.replacesOriginal = replacesOriginal;
        problems = new Problems(listener);
        tally = new Tally(listener);
        comparison = new Comparison(tally);
    }

    /** The old vault is about to be deleted, so FIFOs come along too, and a lost attribute fails the copy. */
    static Copier betweenVaults(boolean measure, JobEvent.Listener listener) {
        return new Copier(new Job.CopyOptions(true, true, false, measure), listener, true);
    }

    void measure(Spot source) throws CofferException {
        if (options.measure()) {
            tally.measure(source);
        }
    }

    /** For a copy that makes its own target: the same command would then copy into it, as {@code cp} does. */
    void resumesWithContentsOf(Spot source) {
        resumeAdvice = "go on with --update, and with " + source.label() + "/. as the source";
    }

    void finish() throws CofferException {
        tellLosses();
        tally.tell();
        problems.failIfAny("copied");
    }

    private void tellLosses() throws CofferException {
        hardLinks.tellLosses(listener);
        lostXattrs.tell(listener);
    }

    /** Copies what a folder holds into another. A null target stands for one that a dry run has not made. */
    void copyContents(Spot source, @Nullable Spot target) throws CofferException {
        try {
            var taken = new TakenNames();
            for (var name : source.list(problems)) {
                try {
                    copyInto(source.child(name), target, name, taken);
                } catch (FsException e) {
                    failed(source.label().replaceFirst("/?$", "/") + name, e);
                }
            }
        } catch (FsException e) {
            failed(source.label(), e);
        }
    }

    /** @param taken the names that this copy has used in the folder, so that none is used twice */
    void copyInto(Spot source, @Nullable Spot folder, String name, TakenNames taken) throws CofferException {
        try {
            var target = folder == null ? null : folder.child(name);
            if (folder != null && target != null && !taken.add(folder, target)) {
                throw new FsException(Errno.EXISTS, "at the destination its name is the same as another's");
            }
            copy(source, target);
        } catch (FsException e) {
            failed(source.label(), e);
        }
    }

    void copy(Spot source, @Nullable Spot target) throws FsException, CofferException {
        var attributes = source.attributes();
        if (attributes == null) {
            throw new FsException(DiskSpot.isGarbled(source.ownName()) ? Errno.BAD_NAME : Errno.NOT_FOUND);
        }
        var existing = target == null ? null : target.attributes();
        if (existing != null && (existing.kind() == Kind.FOLDER) != (attributes.kind() == Kind.FOLDER)) {
            throw new FsException(
                    Errno.EXISTS,
                    "the destination has " + (existing.kind() == Kind.FOLDER ? "a folder" : "a file")
                            + " of that name");
        }
        switch (attributes.kind()) {
            case FOLDER -> copyFolder(source, attributes, target, existing);
            case FILE, LINK -> copyOrSalvage(source, attributes, target, existing);
            case OTHER -> copySpecial(attributes, target);
        }
    }

    private void copyFolder(Spot source, Attributes attributes, @Nullable Spot target, @Nullable Attributes existing)
            throws FsException, CofferException {
        tally.tellNowAndThen();
        if (options.dryRun() || target == null) {
            if (existing == null) {
                listener.accept(new JobEvent.Planned(source.label()));
            }
            copyContents(source, existing == null ? null : target);
            return;
        }
        if (existing == null) {
            target.createFolder();
        } else if ((existing.mode() & OWNER_ALL) != OWNER_ALL) {
            target.change(Change.ofMode(existing.mode() | OWNER_ALL));
        }
        copyContents(source, target);
        copyOwnXattrs(source, target);
        preserve(attributes, target::change);
    }

    /** A folder's own, and not those of what it holds. */
    void copyOwnXattrs(Spot source, Spot target) throws FsException, CofferException {
        verifyXattrs(target, copyXattrs(source, target::setXattr));
    }

    private void copySpecial(Attributes attributes, @Nullable Spot target) throws FsException, CofferException {
        if (!replacesOriginal || !(target instanceof VaultSpot vault) || attributes.special() == null) {
            throw new FsException(Errno.NOT_SUPPORTED, "it is a FIFO, socket or device");
        }
        vault.createSpecial(attributes.special());
        preserve(attributes, vault::change);
        tally.addFile(false);
    }

    private void copyOrSalvage(Spot source, Attributes attributes, @Nullable Spot target, @Nullable Attributes existing)
            throws FsException, CofferException {
        try {
            copyLeaf(source, attributes, target, existing);
        } catch (FsException e) {
            if (!options.salvage() || target == null || attributes.kind() != Kind.FILE || !Salvage.mayHelpWith(e)) {
                throw e;
            }
            throw new FsException(
                    Errno.DAMAGED,
                    e.getMessage() + "; "
                            + (existing != null
                                    ? "not salvaged, since the destination has a file of that name, which may be whole"
                                    : Salvage.run(source, attributes.size(), target, tally)));
        }
    }

    private void copyLeaf(Spot source, Attributes attributes, @Nullable Spot target, @Nullable Attributes existing)
            throws FsException, CofferException {
        long size = attributes.kind() == Kind.FILE ? attributes.size() : 0;
        var shared = attributes.kind() == Kind.FILE && attributes.links() > 1 ? source.version() : null;
        boolean unchanged =
                options.update() && target != null && existing != null && isSame(source, attributes, target, existing);
        if (unchanged) {
            tally.addBytes(size);
        } else if (options.dryRun() || target == null) {
            listener.accept(new JobEvent.Planned(source.label()));
            tally.addBytes(size);
        } else {
            writeLeaf(source, attributes, shared, target);
        }
        if (shared != null && target != null && !options.dryRun()) {
            hardLinks.remember(shared, target);
        }
        tally.addFile(unchanged);
    }

    /** @param shared set if the source is a file with further names */
    private void writeLeaf(Spot source, Attributes attributes, Spot.@Nullable Version shared, Spot target)
            throws FsException, CofferException {
        if (attributes.kind() == Kind.LINK) {
            target.createLink(source.readLink());
            preserve(attributes, target::change);
        } else if (shared != null && hardLinks.link(source, shared, target)) {
            tally.addBytes(attributes.size());
        } else {
            copyFile(source, attributes, target);
        }
        if (options.verify() && !comparison.sameContents(source, attributes.kind(), target)) {
            throw new FsException(Errno.IO, "the copy reads back differently; did the original change meanwhile?");
        }
    }

    private void copyFile(Spot source, Attributes attributes, Spot target) throws FsException, CofferException {
        Map<String, byte[]> xattrs;
        try (var input = source.read();
                var output = target.write()) {
            int count = BLOCK;
            for (long at = 0; count == BLOCK; at += count) {
                count = input.read(at, block);
                output.write(at, block, count);
                tally.addBytes(count);
            }
            xattrs = copyXattrs(source, output::setXattr);
            preserve(attributes, output::change);
            output.publish();
        }
        verifyXattrs(target, xattrs);
    }

    /** Returns those that arrived. It comes before the mode is set, which may forbid it. */
    private Map<String, byte[]> copyXattrs(Spot source, XattrTaker copy) throws CofferException {
        var arrived = new HashMap<String, byte[]>();
        try {
            for (var xattr : source.xattrs().entrySet()) {
                try {
                    copy.set(xattr.getKey(), xattr.getValue());
                    arrived.put(xattr.getKey(), xattr.getValue());
                } catch (FsException e) {
                    lostXattr(source, e);
                }
            }
        } catch (FsException e) {
            lostXattr(source, e);
        }
        return arrived;
    }

    /** Also for "no space", which is how a disk says that an attribute is too long for it. */
    private void lostXattr(Spot source, FsException why) throws CofferException {
        if (replacesOriginal || why.is(Errno.IO) || why.is(Errno.DAMAGED)) {
            problems.add(
                    source.label(),
                    new FsException(why.errno(), "an extended attribute was left out: " + why.getMessage()));
        } else {
            lostXattrs.add(source.label(), why);
        }
    }

    private void verifyXattrs(Spot target, Map<String, byte[]> written) throws FsException {
        if (options.verify() && !Comparison.hasXattrs(target, written)) {
            throw new FsException(Errno.IO, "an extended attribute reads back differently");
        }
    }

    private boolean isSame(Spot source, Attributes attributes, Spot target, Attributes existing)
            throws FsException, CofferException {
        if (attributes.kind() != existing.kind()) {
            return false;
        }
        boolean file = attributes.kind() == Kind.FILE;
        if (file
                && (attributes.size() != existing.size()
                        || !DiskClocks.agree(attributes.modified(), existing.modified()))) {
            return false;
        }
        try {
            if (file && !options.verify()) {
                return true;
            }
            return comparison.sameContents(source, attributes.kind(), target)
                    && (!file || Comparison.hasXattrs(target, source.xattrs()));
        } catch (FsException _) {
            // Copying again mends a damaged copy, and names a damaged original.
            return false;
        }
    }

    /** Like {@code cp -a}, it makes do without an owner or a mode that cannot be set. */
    private void preserve(Attributes attributes, Changeable copy) throws FsException {
        boolean foreign = attributes.owner() != -1 && (attributes.owner() != user || attributes.group() != group);
        boolean owned = !foreign || tryChange(copy, Change.ofOwner(attributes.owner(), attributes.group()));
        var times = Change.ofTimes(attributes.accessed(), attributes.modified());
        if (attributes.kind() == Kind.LINK) {
            tryChange(copy, times);
            return;
        }
        copy.change(times);
        tryChange(copy, Change.ofMode(owned ? attributes.mode() : attributes.mode() & ~SET_ID_BITS));
    }

    private static boolean tryChange(Changeable copy, Change change) throws FsException {
        try {
            copy.change(change);
            return true;
        } catch (FsException e) {
            return switch (e.errno()) {
                case NOT_PERMITTED, NOT_SUPPORTED, INVALID, IS_A_LINK, IO -> false;
                default -> throw e;
            };
        }
    }

    /** A full or read-only disk would fail every entry that follows, so it ends the copy. */
    private void failed(String path, FsException failure) throws CofferException {
        if (failure.is(Errno.NO_SPACE) || failure.is(Errno.READ_ONLY)) {
            tellLosses();
            throw new CofferException(
                    Reason.FAILED,
                    "Could not copy " + path + ": " + failure.getMessage() + ". What was copied so far is whole; "
                            + "once that is mended, " + resumeAdvice + ".",
                    failure);
        }
        problems.add(path, failure);
    }
}
