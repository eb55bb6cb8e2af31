package app.coffer.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import app.coffer.api.CipherCombo;
import app.coffer.api.CofferException;
import app.coffer.api.Event;
import app.coffer.api.FsException;
import app.coffer.api.KdfFunction;
import app.coffer.api.Name;
import app.coffer.api.Password;
import app.coffer.api.Reason;
import app.coffer.api.TreePath;
import app.coffer.crypto.Padding;
import app.coffer.engine.jobs.JobRunner;
import app.coffer.engine.jobs.check.RecordsCheck;
import app.coffer.engine.jobs.copy.OffLimits;
import app.coffer.engine.jobs.copy.Transfers;
import app.coffer.engine.jobs.walk.Tally;
import app.coffer.format.Configuration;
import app.coffer.format.Kdf;
import app.coffer.format.Layout;
import app.coffer.format.ledger.Installation;
import app.coffer.format.tree.Journals;
import app.coffer.format.tree.StoredRecords;
import app.coffer.format.vault.LockedVault;
import app.coffer.format.vault.NewVault;
import app.coffer.format.vault.OpenVault;
import app.coffer.fs.Access;
import app.coffer.fs.Attributes;
import app.coffer.fs.Entry;
import app.coffer.fs.FileTree;
import app.coffer.fs.Handle;
import app.coffer.fs.Node;
import app.coffer.fs.PathResolver;
import app.coffer.fs.VaultRecords;
import app.coffer.fs.trash.Trash;
import app.coffer.os.Os;
import app.coffer.os.process.RuntimeFolder;
import app.coffer.storage.DiskTrial;
import app.coffer.storage.PortableFolder;
import app.coffer.storage.StoredFolder;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/** An open vault in a temporary folder, with one-line ways to use it. */
public final class TestVault implements AutoCloseable {
    public static final String PASSWORD = "correct horse";

    /** With {@code -DhideSizes}, every vault of a run hides them. */
    public static final Padding PADDING = Padding.of(Boolean.getBoolean("hideSizes"));

    private static final SecureRandom RANDOM = new SecureRandom();

    private final Path folder;
    private final UnaryOperator<StoredFolder> storage;
    private final SecureRandom random;
    private final Clock clock;
    private final String device;
    private final Queue<Runnable> recordWriting = new ConcurrentLinkedQueue<>();
    private final List<OpenVault> killed = new ArrayList<>();
    private Installation installation;
    private OpenVault vault;
    private FileTree shown;

    private TestVault(Path folder, UnaryOperator<StoredFolder> storage, SecureRandom random, Clock clock)
            throws CofferException {
        this.clock = clock;
        this.folder = folder;
        this.random = random;
        this.storage = storage;
        device = HexFormat.of().toHexDigits(random.nextLong());
        vault = unlock();
    }

    public static TestVault create(Path folder) throws CofferException {
        return create(folder, CipherCombo.SIV_GCM);
    }

    public static TestVault create(Path folder, CipherCombo combo) throws CofferException {
        createLocked(folder, combo);
        return open(folder);
    }

    public static Path createLocked(Path folder, CipherCombo combo) throws CofferException {
        return createLocked(folder, combo, RANDOM);
    }

    /** With repeatable keys. */
    public static Path createHidingSizes(Path folder, long seed) throws CofferException {
        return createLocked(folder, Configuration.DEFAULT.with(Padding.PADME), seeded(seed));
    }

    /** Likewise. */
    public static Path createLocked(Path folder, CipherCombo combo, long seed) throws CofferException {
        return createLocked(folder, combo, seeded(seed));
    }

    /** As {@code create} makes it on a disk with this habit, and open on that disk. */
    public static TestVault create(Path folder, Habit habit) throws CofferException, IOException {
        var storage = habit.on();
        try (var place = storage.apply(StoredFolder.open(Files.createDirectories(folder)))) {
            createLocked(
                    folder,
                    Configuration.DEFAULT
                            .with(PADDING)
                            .fitting(DiskTrial.in(place).longestName()),
                    RANDOM);
        }
        return open(folder, storage);
    }

    private static Path createLocked(Path folder, CipherCombo combo, SecureRandom random) throws CofferException {
        return createLocked(folder, Configuration.of(combo).with(PADDING), random);
    }

    private static Path createLocked(Path folder, Configuration configuration, SecureRandom random)
            throws CofferException {
        new NewVault(random, Clock.systemUTC())
                .create(folder, Password.of(PASSWORD), Kdf.scrypt(KdfFunction.MIN_COST), configuration);
        return folder;
    }

    public static TestVault open(Path folder) throws CofferException {
        return open(folder, UnaryOperator.identity());
    }

    public static TestVault open(Path folder, UnaryOperator<StoredFolder> storage) throws CofferException {
        return new TestVault(folder, storage, RANDOM, Clock.systemUTC());
    }

    /** With repeatable IDs and nonces, and a time that the test sets. */
    public static TestVault open(Path folder, long seed, InstantSource time) throws CofferException {
        return new TestVault(folder, UnaryOperator.identity(), seeded(seed), time.withZone(ZoneOffset.UTC));
    }

    public static SecureRandom seeded(long seed) {
        try {
            var random = SecureRandom.getInstance("SHA1PRNG");
            random.setSeed(Long.toString(seed).getBytes(US_ASCII));
            return random;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Over the storage that macOS and Windows use. */
    public static TestVault openPortably(Path folder) throws CofferException {
        return open(folder, system -> {
            try (system) {
                return PortableFolder.open(folder);
            } catch (FsException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private OpenVault unlock() throws CofferException {
        shown = null;
        var open = LockedVault.read(folder, null).unlock(Password.of(PASSWORD), storage, random, clock);
        open.startRecords(device, recordWriting::add);
        if (installation != null) {
            startLedger(open);
        }
        return open;
    }

    /** From now on it is a device with this state folder, which is called like that folder. */
    @CanIgnoreReturnValue
    public TestVault keepLedger(Path stateFolder) throws CofferException {
        return keepLedger(
                new Installation(stateFolder, stateFolder.getFileName().toString(), Instant.EPOCH));
    }

    @CanIgnoreReturnValue
    public TestVault keepLedger(Installation device) throws CofferException {
        installation = device;
        startLedger(vault);
        return this;
    }

    private void startLedger(OpenVault open) throws CofferException {
        try {
            open.records().keepOn(installation, RuntimeFolder.keyOf(folder));
            open.records().startWriting(recordWriting::add);
        } catch (FsException e) {
            throw Reason.FAILED.because("couldNot.read", folder, e);
        }
    }

    public StoredRecords records() {
        return vault.records();
    }

    /** Unlocks again as after a kill: what was to be written behind is lost. */
    public void kill() throws CofferException {
        recordWriting.clear();
        killed.add(vault);
        vault = unlock();
    }

    /** What differs from the records, each as {@code FLAW /path}, sorted. */
    public List<String> differences(VaultRecords.Depth depth) throws FsException, CofferException {
        return findings(depth, null).stream()
                .map(finding -> finding.flaw() + " " + finding.path())
                .sorted()
                .toList();
    }

    public List<String> differences() throws FsException, CofferException {
        return differences(VaultRecords.Depth.FULL);
    }

    @CanIgnoreReturnValue
    public List<Event.Finding> findings(VaultRecords.Depth depth, TreePath accept) throws FsException, CofferException {
        var findings = new ArrayList<Event.Finding>();
        Event.Listener listener = event -> {
            if (event instanceof Event.Finding finding) {
                findings.add(finding);
            }
        };
        new RecordsCheck(listener, new Tally(_ -> {}, clock)).run(records(), depth, accept);
        return findings;
    }

    /** Locks and unlocks, so that what follows comes from the disk. */
    public void reopen() throws CofferException, FsException {
        vault.close();
        vault = unlock();
    }

    /** Recovers from the journals in this folder, and keeps one there. */
    public void keepJournal(Path journals, boolean carefulWrites) throws CofferException {
        keepJournal(new Journals(journals, RuntimeFolder.keyOf(folder)), carefulWrites);
    }

    public void keepJournal(Journals journals, boolean carefulWrites) throws CofferException {
        vault.startWriting(journals, carefulWrites);
        vault.startRecords(device, recordWriting::add);
    }

    /** As if an app that keeps none had made all that is there. It locks and unlocks. */
    public void forgetRecords() throws CofferException, IOException {
        vault.close();
        for (var file : Trees.below(folder.resolve(Layout.RECORDS_FOLDER))) {
            Files.delete(file);
        }
        vault = unlock();
    }

    /** Otherwise they are written only when the vault is locked. */
    public void writeRecords() {
        for (var next = recordWriting.poll(); next != null; next = recordWriting.poll()) {
            next.run();
        }
    }

    /** As when the timers run out once. What they put off waits for the next time. */
    public void letRecordsFallDue() {
        for (int due = recordWriting.size(); due > 0; due--) {
            recordWriting.remove().run();
        }
    }

    public Path folder() {
        return folder;
    }

    public FileTree tree() {
        return shown != null ? shown : vault.tree();
    }

    /** From now until it is locked, it is used through this wrapper of its tree. */
    public void showThrough(FileTree wrapper) {
        shown = wrapper;
    }

    public JobRunner jobs() {
        return jobs(tree(), folder);
    }

    public static JobRunner jobs(FileTree tree, Path folder) {
        var trash = new Trash(tree, null, Clock.systemUTC(), RANDOM, Runnable::run);
        return new JobRunner(tree, trash, new OffLimits(folder, null, null), Clock.systemUTC());
    }

    /** As on that system. Each step of a copy seems to take a second, and so is told. */
    public Transfers transfers(Os os, Event.Listener listener) {
        var seconds = new AtomicLong();
        var tally = new Tally(listener, () -> Instant.ofEpochSecond(seconds.incrementAndGet()));
        return new Transfers(tree(), new OffLimits(folder, null, null), os, listener, tally);
    }

    public Entry entry(String path) throws FsException {
        return new PathResolver(tree()).entry(TreePath.parse(path));
    }

    public Node node(String path) throws FsException {
        return entry(path).node();
    }

    public Attributes attributes(String path) throws FsException {
        return entry(path).attributes();
    }

    public boolean exists(String path) throws FsException {
        return new PathResolver(tree()).find(TreePath.parse(path)) != null;
    }

    public Handle createFile(String path) throws FsException {
        return tree().create(parent(path), name(path), 0644);
    }

    public Handle open(String path, Access access) throws FsException {
        return tree().open(node(path), access, false);
    }

    /** Creates the file, or empties it first. */
    public void write(String path, byte[] bytes) throws FsException {
        try (var handle = exists(path) ? tree().open(node(path), Access.WRITE, true) : createFile(path)) {
            handle.write(0, ByteBuffer.wrap(bytes));
        }
    }

    public void write(String path, String text) throws FsException {
        write(path, text.getBytes(UTF_8));
    }

    public byte[] read(String path) throws FsException {
        try (var handle = open(path, Access.READ)) {
            return readAll(handle);
        }
    }

    public static byte[] readAll(Handle handle) throws FsException {
        var all = new ByteArrayOutputStream();
        var block = new byte[100_000];
        for (int count; (count = handle.read(all.size(), ByteBuffer.wrap(block))) > 0; ) {
            all.write(block, 0, count);
        }
        return all.toByteArray();
    }

    public String text(String path) throws FsException {
        return new String(read(path), UTF_8);
    }

    public void mkdir(String path) throws FsException {
        tree().createFolder(parent(path), name(path), 0755);
    }

    public void link(String path, String target) throws FsException {
        tree().createLink(parent(path), name(path), target);
    }

    public void hardLink(String existing, String path) throws FsException {
        tree().hardLink(node(existing), parent(path), name(path));
    }

    public void exchange(String one, String other) throws FsException {
        tree().exchange(parent(one), name(one), parent(other), name(other));
    }

    public void rename(String from, String to) throws FsException {
        tree().rename(parent(from), name(from), parent(to), name(to), true);
    }

    public void remove(String path) throws FsException {
        tree().remove(parent(path), name(path));
    }

    public void rmdir(String path) throws FsException {
        tree().removeFolder(parent(path), name(path));
    }

    /** Sorted. */
    public List<String> names(String path) throws FsException {
        return tree().list(node(path)).items().stream()
                .map(item -> item.name().text())
                .sorted()
                .toList();
    }

    /** Everything in the vault, in the form of {@link Trees#describe}. */
    public SortedMap<String, String> describe() throws FsException {
        var all = new TreeMap<String, String>();
        describe("", all);
        return all;
    }

    private void describe(String folderPath, Map<String, String> all) throws FsException {
        for (var name : names(folderPath)) {
            var path = folderPath + name;
            all.put(path, describeOne(path));
            if (all.get(path).equals(Trees.FOLDER)) {
                describe(path + "/", all);
            }
        }
    }

    public String describeOne(String path) throws FsException {
        var node = node(path);
        return switch (node.kind()) {
            case FOLDER -> Trees.FOLDER;
            case LINK -> Trees.link(tree().readLink(node));
            default -> Trees.file(read(path));
        };
    }

    /** The stored files that an action adds under {@code d/}, leaving out each new folder's own ID. */
    public List<Path> storedBy(Action action) throws Exception {
        var before = storedFiles();
        action.run();
        return storedFiles().stream().filter(file -> !before.contains(file)).toList();
    }

    /** Writes a file with a short name, and returns its ciphertext. */
    public Path store(String path, byte[] bytes) throws Exception {
        write(path, bytes);
        return folder.resolve(tree().stored().pathsOf(node(path)).getFirst());
    }

    public Path store(String path, String text) throws Exception {
        return store(path, text.getBytes(UTF_8));
    }

    /** All that lies under {@code d/}, leaving out the folders' own IDs. */
    public List<Path> storedFiles() throws IOException {
        try (var all = Files.walk(folder.resolve(Layout.DATA_FOLDER))) {
            return all.filter(file -> !Files.isDirectory(file) && !file.endsWith(Layout.OWN_ID_FILE))
                    .sorted()
                    .toList();
        }
    }

    private Node parent(String path) throws FsException {
        return new PathResolver(tree()).parentOf(TreePath.parse(path));
    }

    private static Name name(String path) throws FsException {
        return TreePath.parse(path).name();
    }

    @Override
    public void close() throws FsException {
        vault.close();
        for (var dead : killed) {
            dead.close();
        }
    }
}
