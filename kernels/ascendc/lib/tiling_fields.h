// The fields of the library's tiling structs, with the names and in the order of CANN asc-devkit
// 9.1.0. Kernels and host code see them in different forms, so this file is included twice: after
// defining TILETUNE_TILING(Name, fields) and TILETUNE_FIELD(Type, name).
#pragma push_macro("F")
#pragma push_macro("U")
#undef F
#undef U
#define F TILETUNE_FIELD
#define U(name) TILETUNE_FIELD(uint32_t, name)

// clang-format off
TILETUNE_TILING(TCubeTiling,
  F(int32_t, usedCoreNum) F(int32_t, M) F(int32_t, N) F(int32_t, Ka) F(int32_t, Kb)
  F(int32_t, singleCoreM) F(int32_t, singleCoreN) F(int32_t, singleCoreK) F(int32_t, baseM)
  F(int32_t, baseN) F(int32_t, baseK) F(int32_t, depthA1) F(int32_t, depthB1) F(int32_t, stepM)
  F(int32_t, stepN) F(int32_t, isBias) F(int32_t, transLength) F(int32_t, iterateOrder)
  F(int32_t, shareMode) F(int32_t, shareL1Size) F(int32_t, shareL0CSize) F(int32_t, shareUbSize)
  F(int32_t, batchM) F(int32_t, batchN) F(int32_t, singleBatchM) F(int32_t, singleBatchN)
  F(int32_t, stepKa) F(int32_t, stepKb) F(int32_t, depthAL1CacheUB) F(int32_t, depthBL1CacheUB)
  F(int32_t, dbL0A) F(int32_t, dbL0B) F(int32_t, dbL0C) F(int32_t, ALayoutInfoB)
  F(int32_t, ALayoutInfoS) F(int32_t, ALayoutInfoN) F(int32_t, ALayoutInfoG)
  F(int32_t, ALayoutInfoD) F(int32_t, BLayoutInfoB) F(int32_t, BLayoutInfoS)
  F(int32_t, BLayoutInfoN) F(int32_t, BLayoutInfoG) F(int32_t, BLayoutInfoD)
  F(int32_t, CLayoutInfoB) F(int32_t, CLayoutInfoS1) F(int32_t, CLayoutInfoN)
  F(int32_t, CLayoutInfoG) F(int32_t, CLayoutInfoS2) F(int32_t, BatchNum) F(int32_t, mxTypePara))
TILETUNE_TILING(LogSoftMaxTiling,
  U(srcM) U(srcK) U(srcSize) U(outMaxM) U(outMaxK) U(outMaxSize) U(splitM) U(splitK) U(splitSize)
  U(reduceM) U(reduceK) U(reduceSize) U(rangeM) U(tailM) U(tailSplitSize) U(tailReduceSize))
TILETUNE_TILING(SoftMaxTiling,
  U(srcM) U(srcK) U(srcSize) U(outMaxM) U(outMaxK) U(outMaxSize) U(splitM) U(splitK) U(splitSize)
  U(reduceM) U(reduceK) U(reduceSize) U(rangeM) U(tailM) U(tailSplitSize) U(tailReduceSize))
TILETUNE_TILING(BatchNormTiling,
  U(originalBLength) U(meanVarSize) U(meanTmpTensorPos) U(varianceTmpTensorPos) U(tmpBufSize)
  U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound)
  U(inputTailSize) U(inputTailPos) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength)
  U(shCurLength) F(float, firstDimValueBack) U(castHalfRepStride) U(shCurLengthBlockNum)
  U(castHalfOutRepStride))
TILETUNE_TILING(DeepNormTiling,
  U(bLength) U(sLength) U(hLength) U(originalHLength) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf)
  U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) U(varianceTmpTensorSize)
  U(tmpBufSize) U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos)
  U(loopRound) U(inputRoundSize) U(inputTailSize) U(inputTailPos) U(meanVarRoundSize)
  U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) U(bsCurLength) F(float, lastDimValueBack))
TILETUNE_TILING(GroupNormTiling,
  U(n) U(c) U(hw) U(g) U(d) U(hwAlignSize) U(dhwAlignSize) U(inputXSize) U(meanVarSize)
  U(numberOfTmpBuf) U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos)
  U(varianceTmpTensorSize) U(tmpBufSize) U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos)
  U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) U(inputTailSize) U(inputTailPos)
  U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) U(bsCurLength)
  F(float, factor) F(bool, smallShape))
TILETUNE_TILING(LayerNormGradBetaTiling,
  U(stackBufferSize) U(bLength) U(sLength) U(hLength) U(originalHLength) U(bshLength) U(bsLength)
  U(oneCalSize) U(numberOfTmpBuf) U(loopRound) U(inputTailSize) U(inputTailPos) U(bsTailSize)
  U(bshCurLength) U(bsCurLength) U(gammaTempTensorPos) U(betaTempTensorPos) U(inputDyTmpTensorPos)
  U(resForGammaTmpTensorPos) U(reserved))
TILETUNE_TILING(LayerNormGradTiling,
  U(stackBufferSize) U(bLength) U(sLength) U(hLength) U(originalHLength) U(oneCalSize) U(nohCalSize)
  U(loopNum) U(tailSize) U(nohTailSize) U(tmpTensorBSHPos) U(tmpTensorBSHSize) U(pdVarTensorPos)
  U(pdVarTensorSize) U(pdMeanTensorPos) U(pdMeanTensorSize) U(x1TensorPos) U(x1TensorSize)
  U(x2TensorPos) U(x2TensorSize) U(x3TensorPos) U(x3TensorSize) U(tmpTensorPos) U(tmpTensorSize)
  U(tmpTensor1Pos) U(tmpTensor1Size) U(tmpTensor2Pos) U(tmpTensor2Size) U(lastDimValueBack)
  U(lastDimValueBackMulTwo))
TILETUNE_TILING(LayerNormTiling,
  U(bLength) U(sLength) U(hLength) U(originalHLength) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf)
  U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) U(varianceTmpTensorSize)
  U(tmpBufSize) U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos)
  U(loopRound) U(inputRoundSize) U(inputTailSize) U(inputTailPos) U(meanVarRoundSize)
  U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) U(bsCurLength) F(float, lastDimValueBack))
TILETUNE_TILING(LayerNormSeparateTiling,
  U(aLength) U(rLength) U(halfAddRepeatTimes) U(rHeadLength) F(float, k2Rec) F(float, k2RRec)
  U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) U(varianceTmpTensorPos) U(varianceTmpTensorSize)
  U(tmpBufSize) U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos)
  U(loopRound) U(inputRoundSize) U(inputTailSize) U(inputTailPos) U(meanVarRoundSize)
  U(meanVarTailSize) U(meanVarTailPos) U(arCurLength) U(aCurLength) F(float, rValueBack))
TILETUNE_TILING(RmsNormTiling,
  U(bLength) U(sLength) U(hLength) U(originalHLength) F(float, reciprocalOfHLength) U(mainBshLength)
  U(mainBsLength) U(mainBsLengthAlign) U(loopRound) U(inputTailPos) U(tailBshLength)
  U(tailBsLength))
TILETUNE_TILING(UnPadTiling,
  U(srcHeight) U(srcWidth) U(tmpBuffer1BlockNum) U(tmpBuffer1RowNum) U(tmpBuffer2Offset)
  U(widthTiling) U(widthFractal) U(widthFractalTail))
TILETUNE_TILING(PadTiling,
  U(srcHeight) U(srcWidth) U(srcOriWidth) U(widthWithoutLastBlock) U(blocksPerRow) U(heightTiling)
  U(heightFractal) U(heightFractalTail) U(mainLoopOffset) U(tailBlockOffset) U(tmpBuffer1BlockNum)
  U(tmpBuffer1RowNum) U(tmpBuffer2Offset) U(widthTiling) U(widthFractal) U(widthFractalTail)
  U(widthFractalTailAlingned) U(brcbTiling) U(brcbFractal) U(brcbFractalTail) U(maxRepeatTimes)
  U(brcbTilingRepeatTimes) U(brcbTilingRepeatTimesTail) U(brcbFractalTailRepeatTimes)
  U(brcbFractalTailRepeatTimesTail) U(reserved))
TILETUNE_TILING(TopkTiling,
  F(int32_t, tmpLocalSize) F(int32_t, allDataSize) F(int32_t, innerDataSize) U(sortRepeat)
  F(int32_t, mrgSortRepeat) F(int32_t, kAlignFourBytes) F(int32_t, kAlignTwoBytes)
  F(int32_t, maskOffset) F(int32_t, maskVreducev2FourBytes) F(int32_t, maskVreducev2TwoBytes)
  F(int32_t, mrgSortSrc1offset) F(int32_t, mrgSortSrc2offset) F(int32_t, mrgSortSrc3offset)
  F(int32_t, mrgSortTwoQueueSrc1Offset) F(int32_t, mrgFourQueueTailPara1)
  F(int32_t, mrgFourQueueTailPara2) F(int32_t, srcIndexOffset) U(copyUbToUbBlockCount)
  F(int32_t, topkMrgSrc1MaskSizeOffset) F(int32_t, topkNSmallSrcIndexOffset) U(vreduceValMask0)
  U(vreduceValMask1) U(vreduceIdxMask0) U(vreduceIdxMask1) F(uint16_t, vreducehalfValMask0)
  F(uint16_t, vreducehalfValMask1) F(uint16_t, vreducehalfValMask2) F(uint16_t, vreducehalfValMask3)
  F(uint16_t, vreducehalfValMask4) F(uint16_t, vreducehalfValMask5) F(uint16_t, vreducehalfValMask6)
  F(uint16_t, vreducehalfValMask7))
TILETUNE_TILING(ConfusionTransposeTiling,
  U(param0) U(param1) U(param2) U(param3) U(param4) U(param5) U(param6) U(param7) U(param8)
  U(param9) U(param10) U(param11) U(param12) U(param13) U(param14) U(param15) U(param16) U(param17))
// clang-format on

#pragma pop_macro("F")
#pragma pop_macro("U")
#undef TILETUNE_TILING
#undef TILETUNE_FIELD
