#include "ground/mesh.h"
