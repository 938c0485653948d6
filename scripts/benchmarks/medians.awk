# Reads lines of "row column value", sorted by value, and prints the median of each cell as "row value value ...".
# The variable columns names the columns, in the order wanted.
{
    values[$1, $2, ++counts[$1, $2]] = $3
    rows[$1]
}

function median(row, column,    n) {
    n = counts[row, column]
    return (values[row, column, int((n + 1) / 2)] + values[row, column, int(n / 2) + 1]) / 2
}

END {
    width = split(columns, names, " ")
    for (row in rows) {
        line = row
        for (i = 1; i <= width; i++) line = line " " median(row, names[i])
        print line
    }
}
