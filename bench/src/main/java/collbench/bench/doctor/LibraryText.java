package collbench.bench.doctor;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** NCCL and HIP cannot be asked for their variables, but each name that they hand to {@code getenv} is a string in them. */
final class LibraryText {
    private static final Pattern NAME = Pattern.compile("(?:NCCL|RCCL|CUDA|HIP|HSA|ROCR)_[A-Z0-9_]+(?=\0)");

    // Offsets in Elf64_Ehdr and Elf64_Shdr.
    private static final int E_SHOFF = 0x28;
    private static final int E_SHNUM = 0x3c;
    private static final int E_SHSTRNDX = 0x3e;
    private static final int SH_OFFSET = 0x18;
    private static final int SH_SIZE = 0x20;
    private static final int SECTION_HEADER_BYTES = 0x40;

    private LibraryText() {}

    /** None if the file is not a library. Only its constants are read: the rest is up to a gigabyte of GPU code. */
    static Set<String> variableNames(Path library) {
        try (FileChannel channel = FileChannel.open(library);
                Arena arena = Arena.ofConfined()) {
            MemorySegment file = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
            MemorySegment sectionNames = content(file, header(file, file.get(JAVA_SHORT_UNALIGNED, E_SHSTRNDX)));
            for (int i = 0; i < file.get(JAVA_SHORT_UNALIGNED, E_SHNUM); i++) {
                MemorySegment header = header(file, i);
                if (sectionNames.getString(header.get(JAVA_INT_UNALIGNED, 0)).equals(".rodata")) {
                    return NAME.matcher(new String(content(file, header).toArray(JAVA_BYTE), ISO_8859_1))
                            .results()
                            .map(MatchResult::group)
                            .collect(Collectors.toSet());
                }
            }
            return Set.of();
        } catch (IOException | IndexOutOfBoundsException notALibrary) {
            return Set.of();
        }
    }

    private static MemorySegment header(MemorySegment file, int section) {
        return file.asSlice(file.get(JAVA_LONG_UNALIGNED, E_SHOFF) + (long) section * SECTION_HEADER_BYTES);
    }

    private static MemorySegment content(MemorySegment file, MemorySegment header) {
        return file.asSlice(header.get(JAVA_LONG_UNALIGNED, SH_OFFSET), header.get(JAVA_LONG_UNALIGNED, SH_SIZE));
    }
}
