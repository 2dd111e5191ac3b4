package bert

import (
	"fmt"
	"unsafe"

	"github.com/nlpodyssey/safetensors"
)

// tensors finds weights by name in a mapped file, without copying them.
type tensors struct {
	file safetensors.SafeTensors
	// failure is about the last weight that could not be found.
	failure error
}

func readTensors(content []byte) (*tensors, error) {
	file, err := safetensors.Deserialize(content)
	return &tensors{file: file}, err
}

func (t *tensors) has(name string) bool {
	_, found := t.file.Tensor(name)
	return found
}

// matrix reads a vector as a matrix of one row.
func (t *tensors) matrix(name string) matrix {
	tensor, found := t.file.Tensor(name)
	if !found || tensor.DType() != safetensors.F32 || tensor.DataLen() == 0 {
		t.failure = fmt.Errorf("it has no 32-bit weights called %s", name)
		return matrix{}
	}
	data, shape := tensor.Data(), tensor.Shape()
	// The file is little-endian, as is every machine that carryover is built for.
	values := unsafe.Slice((*float32)(unsafe.Pointer(&data[0])), len(data)/4)
	columns := int(shape[len(shape)-1])
	return matrix{values: values, rows: len(values) / columns, columns: columns}
}

func (t *tensors) linear(name string) linear {
	return linear{weights: t.matrix(name + ".weight"), bias: t.matrix(name + ".bias").values}
}

func (t *tensors) layerNorm(name string) layerNorm {
	return layerNorm{scale: t.matrix(name + ".weight").values, bias: t.matrix(name + ".bias").values}
}
