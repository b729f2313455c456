package shop

const (
	Limit = 10
	// Fee is in cents.
	Fee = 5
)

// Cart is what a buyer has picked.
type Cart[T any] struct {
	items []T
}

type Priced interface {
	Price() int
}

// add adds one.
func (c *Cart[T]) add(item T) int {
	var count = 1
	return count
}
