package sqlite

import "strconv"

// Numbers runs a query that yields one group_concat of row numbers. Crossing
// from C into Go once, not once a row, is several times faster.
func (db *DB) Numbers(query string, args ...any) ([]int64, error) {
	var joined []byte
	_, err := db.Get(query, args, &joined)
	if err != nil || len(joined) == 0 {
		return nil, err
	}
	all := make([]int64, 1, len(joined)/4+1)
	for _, c := range joined {
		if c == ',' {
			all = append(all, 0)
		} else {
			all[len(all)-1] = all[len(all)-1]*10 + int64(c-'0')
		}
	}
	return all, nil
}

// Array writes numbers as an argument for json_each, so that one statement serves any length.
func Array(ns []int64) string {
	list := []byte{'['}
	for i, n := range ns {
		if i > 0 {
			list = append(list, ',')
		}
		list = strconv.AppendInt(list, n, 10)
	}
	return string(append(list, ']'))
}
