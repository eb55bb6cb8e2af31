package app.coffer.engine.jobs.copy;

import app.coffer.api.CofferException;
import app.coffer.api.Errno;
import app.coffer.api.Event;
import app.coffer.api.FileEvent;
import app.coffer.api.FileJob;
import app.coffer.api.FsException;
import app.coffer.api.Job;
import app.coffer.api.Kind;
import app.coffer.api.Message;
import app.coffer.api.Reason;
import app.coffer.engine.jobs.walk.Endpoint;
import app.coffer.engine.jobs.walk.Problems;
import app.coffer.engine.jobs.walk.Tally;
import app.coffer.engine.jobs.walk.VaultEndpoint;
import app.coffer.engine.jobs.walk.Walk;
import app.coffer.format.Layout;
import app.coffer.fs.Attributes;
import app.coffer.os.Change;
import app.coffer.os.Special;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Copies trees with their modes, times, links and extended attributes. It goes on past what it cannot copy. */
final class Copier {
    static final int BLOCK = 256 * 1024;
    private static final int OWNER_ALL = 0700;

    private final Job.CopyOptions options;
    private final Event.Listener listener;
    private final Problems problems;
    private final Tally tally;
    private final byte[] block = new byte[BLOCK];
    private final Comparison comparison;
    private final HardLinks hardLinks = new HardLinks();
    private final AttributeCopier attributeCopier;
    private final boolean replacesOriginal;
    private FileJob.Replacing replacing = FileJob.Replacing.ALL;
    private boolean keepingFails;
    private Message resumeAdvice = Message.of("resume.update");

    /** For an import or an export. */
    Copier(Job.CopyOptions options, Event.Listener listener, Tally tally) {
        this(options, listener, tally, false);
    }

    private Copier(Job.CopyOptions options, Event.Listener listener, Tally tally, boolean replacesOriginal) {
        this.options = options;
        this.listener = listener;
        this.replacesOriginal = replacesOriginal;
        problems = new Problems(listener);
        if (replacesOriginal) {
            problems.countStrays();
        }
        this.tally = tally;
        comparison = new Comparison(tally);
        attributeCopier = new AttributeCopier(problems, options.verify(), replacesOriginal);
    }

    /** The old vault is about to be deleted, so FIFOs come along too, and a lost attribute fails the copy. */
    static Copier betweenVaults(boolean measure, Event.Listener listener, Tally tally) {
        return new Copier(new Job.CopyOptions(true, true, false, measure, false), listener, tally, true);
    }

    void measure(Endpoint source) throws CofferException {
        if (options.measure()) {
            tally.measure(source);
        }
    }

    /** For a copy that makes its own target: the same command would then copy into it, as {@code cp} does. */
    void resumesWithContentsOf(Endpoint source) {
        resumesWith(Message.of("resume.contents", source.label()));
    }

    /** @param advice what to do once a full disk has room again */
    void resumesWith(Message advice) {
        resumeAdvice = advice;
    }

    /** @param fails whether a file that stays counts as one that could not be copied */
    void replacesOnly(FileJob.Replacing which, boolean fails) {
        replacing = which;
        keepingFails = fails;
    }

    void finish() throws CofferException {
        tellLosses();
        tally.tell();
        problems.failIfAny("left.copied");
    }

    private void tellLosses() throws CofferException {
        hardLinks.tellLosses(listener);
        attributeCopier.tellLosses(listener);
    }

    /** Copies what a folder holds into another. A null target stands for one that a dry run has not made. */
    void copyContents(Endpoint source, @Nullable Endpoint target) throws FsException, CofferException {
        walk(new Walk.Folder(source, new FolderCopy(source, target, null)));
    }

    /** @param taken the names that this copy has used in the folder, so that none is used twice */
    void copyInto(Endpoint source, @Nullable Endpoint folder, String name, TakenNames taken) throws CofferException {
        try {
            copy(source, claim(folder, name, taken));
        } catch (FsException e) {
            failed(source.label(), e);
        }
    }

    void copy(Endpoint source, @Nullable Endpoint target) throws FsException, CofferException {
        walk(copyEntry(source, target));
    }

    private void walk(Walk.@Nullable Folder top) throws FsException, CofferException {
        new Walk(problems, this::failed).run(top);
    }

    private static @Nullable Endpoint claim(@Nullable Endpoint folder, String name, TakenNames taken)
            throws FsException {
        var target = folder == null ? null : folder.child(name);
        if (folder != null && target != null && !taken.add(folder, target)) {
            throw Errno.EXISTS.because("why.nameClash");
        }
        return target;
    }

    /** Of a folder it makes only the folder itself, and returns the rest of the work. */
    private Walk.@Nullable Folder copyEntry(Endpoint source, @Nullable Endpoint target)
            throws FsException, CofferException {
        var attributes = source.attributes();
        if (attributes == null) {
            throw new FsException(DiskEndpoint.isGarbled(source.ownName()) ? Errno.BAD_NAME : Errno.NOT_FOUND);
        }
        var existing = target == null ? null : target.attributes();
        if (existing != null && (existing.kind() == Kind.FOLDER) != (attributes.kind() == Kind.FOLDER)) {
            throw Errno.EXISTS.because(existing.kind() == Kind.FOLDER ? "why.folderInTheWay" : "why.fileInTheWay");
        }
        switch (attributes.kind()) {
            case FOLDER -> {
                return new Walk.Folder(source, startFolder(source, attributes, target, existing));
            }
            case FILE, LINK -> copyOrSalvage(source, attributes, target, existing);
            case OTHER -> copySpecial(attributes, target);
        }
        return null;
    }

    private FolderCopy startFolder(
            Endpoint source, Attributes attributes, @Nullable Endpoint target, @Nullable Attributes existing)
            throws FsException, CofferException {
        tally.tellNowAndThen();
        if (options.dryRun() || target == null) {
            if (existing == null) {
                listener.accept(new Event.Planned(source.label()));
            }
            return new FolderCopy(source, existing == null ? null : target, null);
        }
        if (existing == null) {
            target.createFolder();
        } else if ((existing.mode() & OWNER_ALL) != OWNER_ALL) {
            AttributeCopier.tryChange(target::change, Change.ofMode(existing.mode() | OWNER_ALL));
        }
        return new FolderCopy(source, target, attributes);
    }

    /** A folder's own, and not those of what it holds. */
    void copyOwnXattrs(Endpoint source, Endpoint target) throws FsException, CofferException {
        attributeCopier.verifyXattrs(target, attributeCopier.copyXattrs(source, target::setXattr));
    }

    private void copySpecial(Attributes attributes, @Nullable Endpoint target) throws FsException, CofferException {
        if (!replacesOriginal || !(target instanceof VaultEndpoint vault) || attributes.special() == null) {
            throw Errno.NOT_SUPPORTED.because("why.special");
        }
        var type = attributes.special().type();
        if (type == Special.Type.BLOCK_DEVICE || type == Special.Type.CHARACTER_DEVICE) {
            // It would be a real one in the new vault's folder, with numbers that nothing authenticates.
            throw Errno.NOT_SUPPORTED.because("why.device");
        }
        vault.createSpecial(attributes.special());
        attributeCopier.preserve(attributes, vault, vault::change);
        tally.addFile(false);
    }

    private void copyOrSalvage(
            Endpoint source, Attributes attributes, @Nullable Endpoint target, @Nullable Attributes existing)
            throws FsException, CofferException {
        try {
            copyLeaf(source, attributes, target, existing);
        } catch (FsException e) {
            if (!options.salvage() || target == null || attributes.kind() != Kind.FILE || !Salvage.mayHelpWith(e)) {
                throw e;
            }
            throw existing != null
                    ? Errno.DAMAGED.because("why.notSalvaged", e)
                    : Errno.DAMAGED.because("why.salvaged", e, Salvage.run(source, attributes.size(), target, tally));
        }
    }

    private void copyLeaf(
            Endpoint source, Attributes attributes, @Nullable Endpoint target, @Nullable Attributes existing)
            throws FsException, CofferException {
        long size = attributes.kind() == Kind.FILE ? attributes.size() : 0;
        var shared = attributes.kind() == Kind.FILE && attributes.links() > 1 ? source.version() : null;
        boolean unchanged =
                options.update() && target != null && existing != null && isSame(source, attributes, target, existing);
        if (!unchanged && target != null && existing != null && stays(attributes, existing)) {
            keep(source, attributes, target, existing);
            tally.addBytes(size);
            tally.addFile(true);
            return;
        }
        if (unchanged) {
            tally.addBytes(size);
        } else if (options.dryRun() || target == null) {
            listener.accept(new Event.Planned(source.label()));
            tally.addBytes(size);
        } else {
            writeLeaf(source, attributes, shared, target);
        }
        if (shared != null && target != null && !options.dryRun()) {
            hardLinks.remember(shared, target);
        }
        tally.addFile(unchanged);
    }

    /** A file with its source's size and time is an earlier copy, which has not read back the same. */
    private boolean stays(Attributes source, Attributes existing) {
        boolean sameTime = DiskClocks.agree(source.modified(), existing.modified());
        return switch (replacing) {
            case NONE -> !sameTime || source.size() != existing.size();
            case OLDER -> !sameTime && existing.modified().isAfter(source.modified());
            case ALL -> false;
        };
    }

    private void keep(Endpoint source, Attributes attributes, Endpoint target, Attributes existing)
            throws FsException, CofferException {
        // On a disk that keeps no times, every copy is newer than its source.
        if (attributes.kind() == existing.kind()
                && attributes.size() == existing.size()
                && comparison.sameContents(source, attributes.kind(), target)) {
            return;
        }
        if (keepingFails) {
            throw Errno.EXISTS.because("why.newerInVault");
        }
        listener.accept(new FileEvent.Kept(target.label()));
    }

    /** @param shared set if the source is a file with further names */
    private void writeLeaf(Endpoint source, Attributes attributes, Endpoint.@Nullable Version shared, Endpoint target)
            throws FsException, CofferException {
        if (attributes.kind() == Kind.LINK) {
            target.createLink(source.readLink());
            attributeCopier.preserve(attributes, target, target::change);
        } else if (shared != null && hardLinks.link(source, shared, target)) {
            tally.addBytes(attributes.size());
        } else {
            copyFile(source, attributes, target);
        }
        if (options.verify() && !comparison.sameContents(source, attributes.kind(), target)) {
            throw Errno.IO.because("why.readsBackDifferently");
        }
    }

    private void copyFile(Endpoint source, Attributes attributes, Endpoint target) throws FsException, CofferException {
        Map<String, byte[]> xattrs;
        int mode;
        try (var input = source.read();
                var output = target.write()) {
            int count = BLOCK;
            for (long at = 0; count == BLOCK; at += count) {
                count = input.read(at, ByteBuffer.wrap(block));
                output.write(at, block, count);
                tally.addBytes(count);
            }
            xattrs = attributeCopier.copyXattrs(source, output::setXattr);
            mode = attributeCopier.preserve(attributes, target, output::change);
            output.publish();
        }
        attributeCopier.noteWhatIsUnkept(target, attributes.modified(), mode);
        attributeCopier.verifyXattrs(target, xattrs);
    }

    private boolean isSame(Endpoint source, Attributes attributes, Endpoint target, Attributes existing)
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

    /** A full or read-only disk would fail every entry that follows, so it ends the copy. */
    private void failed(String path, FsException failure) throws CofferException {
        if (failure.is(Errno.NO_SPACE) || failure.is(Errno.READ_ONLY)) {
            tellLosses();
            throw Reason.FAILED.because("copy.stopped", path, failure, resumeAdvice);
        }
        problems.add(path, failure);
    }

    private final class FolderCopy implements Walk.Visitor {
        private final Endpoint source;
        private final @Nullable Endpoint target;
        private final @Nullable Attributes attributes;
        private final TakenNames taken = new TakenNames();

        /** @param attributes what the target gets once it is filled, or null if it stays as it is */
        FolderCopy(Endpoint source, @Nullable Endpoint target, @Nullable Attributes attributes) {
            this.source = source;
            this.target = target;
            this.attributes = attributes;
        }

        /** A trash comes last. Of a folder that is both in it and outside, the contents must not land only there. */
        @Override
        public List<String> enter(Endpoint folder, Problems problems) throws FsException, CofferException {
            return folder.list(problems).stream()
                    .sorted(Comparator.comparing(name -> name.equals(Layout.TRASH_FOLDER) || name.startsWith(".Trash")))
                    .toList();
        }

        @Override
        public Walk.@Nullable Folder visit(Endpoint folder, String name) throws FsException, CofferException {
            return copyEntry(folder.child(name), claim(target, name, taken));
        }

        /** The name stays as an empty folder. A link would break as soon as someone deleted "the spare copy". */
        @Override
        public void again(String path, String firstPath, Problems problems) throws CofferException {
            problems.remark(Message.of("copy.secondName", path, firstPath));
        }

        @Override
        public void leave() throws FsException, CofferException {
            if (target != null && attributes != null) {
                copyOwnXattrs(source, target);
                attributeCopier.preserve(attributes, target, target::change);
            }
        }
    }
}
