/** `T` with every field spelt out, optional or not, so that an object which forgets one does not compile. */
export type Complete<T> = { [Field in keyof Required<T>]: T[Field] };
